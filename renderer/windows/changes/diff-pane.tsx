import { type ReactNode, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { ChangedFile, Changes } from '../../../electron/api/model/changes.ts';
import { CommentBox, placeName } from './comment-box.tsx';
import { FileDiff, LINE_PIXELS } from './file-diff.tsx';
import { placeOf } from './file-lines.ts';
import { NearList, Scroller } from './near-list.tsx';
import { useReview } from './review-store.ts';

const HEADING_PIXELS = 33;

interface Anchor {
  path: string;
  offset: number;
}

function heightOf({ diff }: ChangedFile): number {
  let lines = 0;
  for (let at = diff.indexOf('\n'); at >= 0; at = diff.indexOf('\n', at + 1)) lines++;
  return HEADING_PIXELS + lines * LINE_PIXELS;
}

/** They would be sent too, so they are never out of sight. */
function CommentsElsewhere({ files }: { files: readonly ChangedFile[] }): ReactNode {
  const elsewhere = useReview((state) => state.comments).filter((comment) => {
    const file = files.find(({ path }) => path === comment.path);
    return !file || placeOf(comment, file) < 0;
  });
  if (elsewhere.length === 0) return null;
  return (
    <div className="comments-elsewhere">
      <h2>{t('Comments on lines that are not shown')}</h2>
      {elsewhere.map((comment) => (
        <div key={comment.id}>
          <p className="mono truncate">
            {placeName(comment)} <span className="muted">{comment.code}</span>
          </p>
          <CommentBox comment={comment} />
        </div>
      ))}
    </div>
  );
}

/** The first of these that is in view, as its file and how far below the top of the pane that begins. */
function fileInView(pane: HTMLElement, selector: string): Anchor | undefined {
  const view = pane.getBoundingClientRect();
  const isInView = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > view.top + HEADING_PIXELS / 2 && top < view.bottom;
  };
  const file = [...pane.querySelectorAll(selector)].find(isInView)?.closest<HTMLElement>('.file-diff');
  return file
    ? { path: file.dataset.path ?? '', offset: file.getBoundingClientRect().top - view.top }
    : undefined;
}

export function DiffPane({
  changes: { workspace, files },
  empty,
}: {
  changes: Changes;
  empty: ReactNode;
}): ReactNode {
  const [pane, setPane] = useState<HTMLElement | null>(null);
  const heights = useMemo(() => files.map(heightOf), [files]);
  const [cursor, comments] = [useReview((state) => state.cursor?.path), useReview((state) => state.comments)];
  const [anchor, setAnchor] = useState<string>();
  const anchorOffset = useRef(0);
  const followScroll = (scrolled: HTMLElement): void => {
    const top = fileInView(scrolled, '.file-diff');
    setAnchor(top?.path);
    anchorOffset.current = top?.offset ?? 0;
    // Once the cursor has been scrolled away, the file at the top is the one being read.
    const current = (fileInView(scrolled, '[data-cursor]') ?? top)?.path;
    if (current) useReview.setState({ current });
  };
  // A file that comes or goes further up, as the Pickle works, must not move what is being read.
  const holdAnchor = useEffectEvent(() => {
    const file = [...(pane?.querySelectorAll<HTMLElement>('.file-diff') ?? [])].find(
      ({ dataset }) => dataset.path === anchor,
    );
    if (pane && file)
      pane.scrollBy(
        0,
        file.getBoundingClientRect().top - pane.getBoundingClientRect().top - anchorOffset.current,
      );
  });
  const paths = useMemo(() => files.map(({ path }) => path).join('\0'), [files]);
  useLayoutEffect(() => holdAnchor(), [paths]);
  const kept = [cursor, anchor, ...comments.map(({ path }) => path)].map((path) =>
    files.findIndex((file) => file.path === path),
  );
  return (
    <div
      ref={setPane}
      className="diff-pane"
      role="region"
      aria-label={t('Diffs')}
      tabIndex={cursor ? -1 : 0}
      onScrollEnd={({ currentTarget }) => followScroll(currentTarget)}
    >
      <CommentsElsewhere files={files} />
      {files.length === 0 && empty}
      <Scroller value={pane}>
        <NearList
          end={files.length}
          batch={1}
          heightOf={(start, end) => heights.slice(start, end).reduce((sum, height) => sum + height, 0)}
          kept={kept}
          draw={(at) => (
            <FileDiff key={files[at]?.path} workspace={workspace} file={files[at] as ChangedFile} />
          )}
        />
      </Scroller>
    </div>
  );
}
