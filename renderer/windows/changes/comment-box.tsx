import { Trash2 } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { t } from '../../../electron/api/language.ts';
import { isWritten, type LineComment } from '../../../electron/api/model/changes.ts';
import { holdsCommand, isComposing } from '../../host/keys.ts';
import { hasLeftField } from '../../input/leaving.ts';
import { IconButton } from '../../ui/controls.tsx';
import { dropComment, typeComment, useReview } from './review-store.ts';

export function placeName({ path, line }: LineComment): string {
  return line === null ? path : `${path}:${line}`;
}

export function CommentBox({ comment }: { comment: LineComment }): ReactNode {
  const { id, text } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  // Also when the Pickle's next edit has moved the comment to another place in the page.
  useLayoutEffect(() => {
    const area = field.current;
    if (!area || useReview.getState().editing !== id) return;
    area.focus();
    area.selectionStart = area.value.length;
  }, [id]);
  const leave = (): void => useReview.setState({ editing: null, reveal: 'focus' });
  return (
    <div className="comment-box">
      <textarea
        ref={field}
        className="field"
        rows={1}
        aria-label={t('Comment on {{place}}', { place: placeName(comment) })}
        placeholder={t('What should change here?')}
        value={text}
        onChange={({ target }) => typeComment(id, target.value)}
        onFocus={() => useReview.setState({ editing: id })}
        onBlur={(blur) => {
          // The field may be on its way to another place.
          queueMicrotask(() => {
            if (!blur.target.isConnected || !hasLeftField(blur)) return;
            if (useReview.getState().editing === id) useReview.setState({ editing: null });
            if (!isWritten(comment)) dropComment(id);
          });
        }}
        onKeyDown={(event) => {
          const isDone =
            event.key === 'Escape' || (event.key === 'Enter' && holdsCommand(event) && !event.shiftKey);
          if (isDone && !isComposing(event)) leave();
        }}
      />
      <IconButton
        icon={Trash2}
        label={t('Delete comment')}
        onClick={() => {
          leave();
          dropComment(id);
        }}
      />
    </div>
  );
}
