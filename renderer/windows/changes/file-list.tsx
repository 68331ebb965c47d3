import { Check, Users } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { type ChangedFile, countOf, fileCount, isCommittable } from '../../../electron/api/model/changes.ts';
import { LineCount } from '../../diff/line-count.tsx';
import { FileName, StatusMark } from './file-parts.tsx';
import { NearList, Scroller } from './near-list.tsx';
import { HEADING, isTicked, moveCursor, tick, useReview } from './review-store.ts';

const ROW_PIXELS = 26;
const ROWS_PER_BATCH = 16;

/** Only the current row is a stop for Tab; the arrow keys reach the others. */
const FileRow = memo(function FileRow({
  file,
  isCurrent,
  canTick,
}: {
  file: ChangedFile;
  isCurrent: boolean;
  canTick: boolean;
}): ReactNode {
  const { path, git, shared } = file;
  const isOn = useReview(({ ticks }) => isTicked(file, ticks));
  const name = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isCurrent) return;
    name.current?.scrollIntoView({ block: 'nearest' });
    const focused = document.activeElement?.closest('.file-row');
    if (focused && !focused.contains(name.current)) name.current?.focus();
  }, [isCurrent]);
  const tabIndex = isCurrent ? 0 : -1;
  return (
    <div className="file-row" aria-current={isCurrent}>
      {canTick && (
        <span className="file-tick">
          {isCommittable(file) && (
            <input
              type="checkbox"
              aria-label={t('Commit {{path}}', { path })}
              tabIndex={tabIndex}
              checked={isOn}
              onChange={() => tick([file], !isOn)}
            />
          )}
          {git === 'committed' && <Check size={13} role="img" aria-label={t('committed')} />}
        </span>
      )}
      <button
        ref={name}
        type="button"
        title={path}
        tabIndex={tabIndex}
        onClick={() => moveCursor({ path, line: HEADING })}
      >
        <StatusMark file={file} />
        <FileName file={file} />
        {shared && <Users size={12} className="file-shared" role="img" aria-label={t('shared')} />}
        <LineCount {...file} />
      </button>
    </div>
  );
});

function TickAll({ files }: { files: readonly ChangedFile[] }): ReactNode {
  const ticked = useReview(({ ticks }) => files.filter((file) => isTicked(file, ticks)).length);
  // A file that goes in whole is chosen only by itself.
  const plain = files.filter(({ git }) => git === 'uncommitted');
  if (plain.length === 0) return null;
  return (
    <input
      ref={(box) => {
        if (box) box.indeterminate = ticked > 0 && ticked < files.length;
      }}
      type="checkbox"
      aria-label={t('Commit all files')}
      checked={ticked === files.length}
      onChange={() => (ticked > 0 ? tick(files, false) : tick(plain, true))}
    />
  );
}

export function FileList({ files, canTick }: { files: readonly ChangedFile[]; canTick: boolean }): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const current = useReview((state) =>
    Math.max(
      0,
      files.findIndex(({ path }) => path === state.current),
    ),
  );
  const count = countOf(files);
  return (
    <nav className="file-list" aria-label={t('Changed files')}>
      <div className="file-total">
        {canTick && (
          <span className="file-tick">
            <TickAll files={files.filter(isCommittable)} />
          </span>
        )}
        <strong className="spacer">{fileCount(count.files)}</strong>
        <LineCount {...count} />
      </div>
      <div ref={setList} className="file-rows">
        <Scroller value={list}>
          <NearList
            end={files.length}
            batch={ROWS_PER_BATCH}
            heightOf={(start, end) => (end - start) * ROW_PIXELS}
            kept={[current]}
            draw={(at) => (
              <FileRow
                key={files[at]?.path}
                file={files[at] as ChangedFile}
                isCurrent={at === current}
                canTick={canTick}
              />
            )}
          />
        </Scroller>
      </div>
    </nav>
  );
}
