import { MessageSquarePlus, SquareArrowOutUpRight, Undo2 } from 'lucide-react';
import { memo, type ReactNode, type RefObject, useLayoutEffect, useMemo, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { t } from '../../../electron/api/language.ts';
import { type ChangedFile, type LineComment, remarksOn } from '../../../electron/api/model/changes.ts';
import { spelledOut } from '../../../electron/api/wording/question-words.ts';
import { DiffRow, gutterStyle } from '../../diff/diff-view.tsx';
import { LineCount } from '../../diff/line-count.tsx';
import { type DiffLine, digitsOf, isCode } from '../../diff/lines.ts';
import { IconButton } from '../../ui/controls.tsx';
import { CommentBox } from './comment-box.tsx';
import { commentAt, openAt, revert } from './file-actions.ts';
import { linesOf, placeOf } from './file-lines.ts';
import { StatusMark } from './file-parts.tsx';
import { NearList } from './near-list.tsx';
import { HEADING, moveCursor, useReview } from './review-store.ts';

export const LINE_PIXELS = 18;
const LINES_PER_BATCH = 16;
const MIN_DIGITS = 2;

interface FileProps {
  workspace: string;
  file: ChangedFile;
}

/** Brings the element into view when the cursor has been sent to it. */
function useReveal(element: RefObject<HTMLElement | null>, isCursor: boolean, isHeading: boolean): void {
  const reveal = useReview((state) => isCursor && state.reveal);
  useLayoutEffect(() => {
    if (!reveal) return;
    if (reveal === 'focus') element.current?.focus({ preventScroll: true });
    // A heading sticks, so it says nothing of where its file begins.
    if (isHeading) element.current?.parentElement?.scrollIntoView({ block: 'start' });
    else element.current?.scrollIntoView({ block: 'nearest' });
    useReview.setState({ reveal: null });
  }, [element, reveal, isHeading]);
}

const Line = memo(function Line({
  workspace,
  file,
  line,
  at,
  isCursor,
  comments,
}: FileProps & { line: DiffLine; at: number; isCursor: boolean; comments?: LineComment[] }): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  useReveal(row, isCursor, false);
  return (
    <div onFocus={() => isCursor || moveCursor({ path: file.path, line: at }, null)}>
      <div
        ref={row}
        className="review-line"
        tabIndex={isCursor ? 0 : -1}
        data-cursor={isCursor || undefined}
        onClick={({ target }) => (target as Element).matches('.diff-gutter') && commentAt(file, at)}
      >
        <DiffRow line={line} />
        {isCursor && isCode(line) && (
          <span className="line-actions">
            <IconButton
              icon={MessageSquarePlus}
              label={t('Comment on this line')}
              tabIndex={-1}
              onClick={() => commentAt(file, at)}
            />
            <IconButton
              icon={SquareArrowOutUpRight}
              label={t('Open at this line')}
              tabIndex={-1}
              onClick={() => openAt(workspace, file, at)}
            />
          </span>
        )}
      </div>
      {comments?.map((comment) => (
        <CommentBox key={comment.id} comment={comment} />
      ))}
    </div>
  );
});

function Heading({ workspace, file, isCursor }: FileProps & { isCursor: boolean }): ReactNode {
  const heading = useRef<HTMLDivElement>(null);
  useReveal(heading, isCursor, true);
  const { path, renamedFrom, status, source } = file;
  const tabIndex = isCursor ? 0 : -1;
  return (
    <div
      ref={heading}
      className="file-heading"
      tabIndex={tabIndex}
      data-cursor={isCursor || undefined}
      onFocus={() => isCursor || moveCursor({ path, line: HEADING }, null)}
    >
      <StatusMark file={file} />
      <h2 className="mono">
        {renamedFrom && <span className="muted">{spelledOut(renamedFrom)} → </span>}
        {spelledOut(path)}
      </h2>
      <LineCount {...file} />
      {remarksOn(file).map((remark) => (
        <span key={remark} className="tag">
          {remark}
        </span>
      ))}
      <span className="spacer" />
      {status !== 'deleted' && (
        <IconButton
          icon={SquareArrowOutUpRight}
          label={t('Open in editor')}
          tabIndex={tabIndex}
          onClick={() => openAt(workspace, file, HEADING)}
        />
      )}
      {source === 'snapshots' && (
        <IconButton
          icon={Undo2}
          label={t('Revert this file')}
          tabIndex={tabIndex}
          onClick={() => revert(file)}
        />
      )}
    </div>
  );
}

function cautionFor({ overwritten, git }: ChangedFile): string {
  return [
    overwritten && t('Some of these lines have been changed since. This is what the Pickle wrote.'),
    git === 'mixed' && t('A commit would take this file whole, with any changes that are not this Pickle’s.'),
  ]
    .filter(Boolean)
    .join(' ');
}

export const FileDiff = memo(function FileDiff({ workspace, file }: FileProps): ReactNode {
  const lines = linesOf(file);
  const cursor = useReview(({ cursor: at }) =>
    at?.path === file.path ? Math.min(at.line, lines.length - 1) : null,
  );
  const comments = useReview(useShallow((state) => state.comments.filter(({ path }) => path === file.path)));
  const placed = useMemo(() => Map.groupBy(comments, (comment) => placeOf(comment, file)), [comments, file]);
  const digits = useMemo(() => Math.max(MIN_DIGITS, digitsOf(lines)), [lines]);
  const caution = cautionFor(file);
  return (
    <div
      className="file-diff"
      role="group"
      aria-label={file.path}
      data-path={file.path}
      style={gutterStyle(digits)}
    >
      <Heading workspace={workspace} file={file} isCursor={cursor === HEADING} />
      {caution && <p className="file-caution">{caution}</p>}
      <div className="file-lines">
        <NearList
          end={lines.length}
          batch={LINES_PER_BATCH}
          heightOf={(start, end) => (end - start) * LINE_PIXELS}
          kept={[...placed.keys(), cursor ?? HEADING]}
          draw={(at) => (
            <Line
              key={at}
              {...{ workspace, file, at }}
              line={lines[at] as DiffLine}
              isCursor={at === cursor}
              comments={placed.get(at)}
            />
          )}
        />
      </div>
    </div>
  );
});
