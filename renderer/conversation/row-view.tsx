import { ArrowRightLeft, Brain, Info, Shrink, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import type { CompactionRow } from '../../electron/api/model/session.ts';
import { errorText } from '../../electron/api/wording/error-words.ts';
import { excerpt, inert, tokenChange } from '../../electron/api/wording/words.ts';
import { desk, inBrowser } from '../host/bridge.ts';
import { Button } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { Markdown } from './markdown.tsx';
import { Notice } from '../ui/notice.tsx';
import { ActionView } from './action-view.tsx';
import type { RowEntry } from './entries.ts';
import { Fold, type FoldState } from './fold.tsx';
import { Images } from './images.tsx';
import { MessageTools } from './message-tools.tsx';
import { CompactedPrompts } from './remember.tsx';
import { useSource } from './source.ts';
import { streamParts } from './stream-parts.ts';
import './divider.css';

const PROMPT_START_CHARS = 400;
const SHORT_NOTE_LINES = 3;

/** A pasted log or a handoff brief would fill the card. */
const isLong = (prompt: string): boolean =>
  prompt.length > 3 * PROMPT_START_CHARS || prompt.split('\n', 21).length > 20;

interface RowProps extends RowEntry {
  focused: boolean;
  onToggle: (entry: RowEntry) => void;
  onRetry?: () => void;
}

function CompactionView({ row, ...fold }: FoldState & { row: CompactionRow }): ReactNode {
  const sessionId = useSource().id;
  const line = (
    <>
      <span className="tool-name">{t('Session compacted')}</span>
      <span className="subject">{tokenChange(row)}</span>
    </>
  );
  return (
    <Fold icon={Shrink} line={line} {...fold}>
      <div className={inBrowser ? undefined : 'summary'}>
        <Markdown text={row.summary ?? t('The agent kept no summary.')} />
      </div>
      {row.summary && !inBrowser && (
        <Button look="link" onClick={() => showOutcome(desk('openReport', { id: sessionId, rowId: row.id }))}>
          {t('Open as Report')}
        </Button>
      )}
      {!inBrowser && <CompactedPrompts sessionId={sessionId} rowId={row.id} />}
    </Fold>
  );
}

/** It is laid out for a terminal, unless it is a document with a heading. */
function CommandOutput({ text }: { text: string }): ReactNode {
  return (
    <div className="output" tabIndex={0}>
      {/^#+ /.test(text) ? <Markdown text={text} /> : text}
    </div>
  );
}

function contentOf(props: RowProps): ReactNode {
  const { row, isOpen: open, onToggle, onRetry } = props;
  const fold = { open, onToggle: (): void => onToggle(props) };
  switch (row.kind) {
    case 'user':
      return (
        <div className="bubble">
          <Images images={row.images} />
          <div className="plain-text">
            {isLong(row.text) && !open
              ? `${row.text.slice(0, PROMPT_START_CHARS).split('\n', 8).join('\n')}…`
              : row.text}
          </div>
          {isLong(row.text) && (
            <Button look="link" aria-expanded={open} onClick={fold.onToggle}>
              {open ? t('Show less') : t('Show all')}
            </Button>
          )}
        </div>
      );
    case 'assistant':
      if (!row.id.startsWith('live-')) return <Markdown text={row.text} />;
      return streamParts(row.text).map((part, at, { length }) => (
        <Markdown key={at} text={part} streaming={at === length - 1} />
      ));
    case 'thinking': {
      const line = (
        <>
          <span className="tool-name">{t('Thinking')}</span>
          <span className="truncate subject">{open ? '' : excerpt(row.text, 100)}</span>
        </>
      );
      return (
        <Fold icon={Brain} line={line} {...fold}>
          <Markdown text={row.text} />
        </Fold>
      );
    }
    case 'action':
      return <ActionView row={row} {...fold} />;
    case 'compaction':
      return <CompactionView row={row} {...fold} />;
    case 'system': {
      if (row.id.startsWith('segment-')) {
        return (
          <div className="divider" role="separator" aria-label={row.text}>
            <ArrowRightLeft size={12} aria-hidden />
            {row.text}
          </div>
        );
      }
      const text = <div className="plain-text">{inert(row.text)}</div>;
      if (row.text.split('\n', SHORT_NOTE_LINES + 1).length <= SHORT_NOTE_LINES) return text;
      if (props.isOutput) return <CommandOutput text={inert(row.text)} />;
      return (
        <Fold icon={Info} line={<span className="truncate subject">{excerpt(row.text, 100)}</span>} {...fold}>
          {text}
        </Fold>
      );
    }
    case 'error':
      return (
        <Notice icon={TriangleAlert} tone="error" text={errorText(row.text)}>
          {onRetry && <Button onClick={onRetry}>{t('Retry')}</Button>}
        </Notice>
      );
  }
}

/** When the row scrolls away, the keys must go on scrolling. */
function handFocusBack(row: HTMLElement | null): () => void {
  return () => {
    if (row?.contains(document.activeElement))
      row.closest<HTMLElement>('.conversation')?.focus({ preventScroll: true });
  };
}

export const RowView = memo(function RowView(props: RowProps): ReactNode {
  const { row, isMessage, focused } = props;
  const hasTools = (row.kind === 'user' || row.kind === 'assistant') && !row.id.startsWith('live-');
  return (
    <div
      className="row"
      data-kind={row.kind}
      data-message={isMessage}
      data-focused={focused}
      {...(focused && { tabIndex: -1, ref: handFocusBack })}
    >
      {contentOf(props)}
      {hasTools && <MessageTools row={row} />}
    </div>
  );
});
