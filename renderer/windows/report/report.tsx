import { Copy } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { findMarks } from '../../../electron/api/model/find.ts';
import { finderOf } from '../../../electron/api/model/marks.ts';
import type { Row } from '../../../electron/api/model/session.ts';
import { inert, tokenChange } from '../../../electron/api/wording/words.ts';
import { call, query } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';
import { usePickle } from '../../host/host-store.ts';
import { copyText, Markdown } from '../../conversation/markdown.tsx';
import { FindField } from '../../conversation/match-bar.tsx';
import { OpenPath, openPath } from '../../conversation/path-link.tsx';
import { highlight, textRanges } from '../../conversation/text-ranges.ts';
import { fullTime } from '../../ui/time.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import './report.css';

function Find({ article }: { article: HTMLElement }): ReactNode {
  const [{ text, index }, setSearch] = useState({ text: '', index: 0 });
  const ranges = useMemo(() => textRanges(article, finderOf(findMarks(text))), [article, text]);
  useEffect(() => {
    highlight(ranges, ranges[index]);
    ranges[index]?.startContainer.parentElement?.scrollIntoView({ block: 'center' });
  }, [ranges, index]);
  return (
    <div className="button-row" role="search">
      <FindField
        text={text}
        onType={(typed) => setSearch({ text: typed, index: 0 })}
        onward={1}
        total={text ? ranges.length : undefined}
        index={index}
        onMove={(to) => setSearch({ text, index: to })}
      />
    </div>
  );
}

function Outline({ article }: { article: HTMLElement }): ReactNode {
  const headings = [...article.querySelectorAll('h1, h2, h3')];
  return (
    <nav className="outline" aria-label={t('Outline')} hidden={headings.length === 0}>
      {headings.map((heading, index) => (
        <button
          key={index}
          type="button"
          className="truncate"
          data-level={heading.tagName}
          onClick={() => heading.scrollIntoView()}
        >
          {heading.textContent}
        </button>
      ))}
    </nav>
  );
}

/** A reply, or the summary of a compaction, at the size of a document. */
export function Report(): ReactNode {
  const id = query('id');
  const pickle = usePickle(id);
  const [row, setRow] = useState<Row>();
  const [article, setArticle] = useState<HTMLElement | null>(null);
  useEffect(() => showOutcome(call('row', { id, rowId: query('rowId') }).then(setRow)), [id]);
  // A session that is in no dock.
  const ask = useCallback(
    async () => (pickle ? undefined : (await call('sessionOverview', { id })).summary),
    [id, pickle],
  );
  const session = useAnswer(ask).value ?? pickle;
  const title = inert(session?.title ?? '');
  const kind = row?.kind === 'compaction' ? t('Session compacted') : t('Reply');
  const text = row?.kind === 'compaction' ? (row.summary ?? '') : row && 'text' in row ? row.text : '';

  return (
    <main className="report">
      <title>{`${kind} — ${title}`}</title>
      <header>
        <div className="report-title">
          <h1 className="truncate">{title}</h1>
          <p className="muted truncate">
            {row && kind} {row?.kind === 'compaction' ? tokenChange(row) : row?.at && `· ${fullTime(row.at)}`}
          </p>
        </div>
        <FlashLine />
        {article && <Find article={article} />}
        <Button disabled={!row} onClick={() => copyText(text)}>
          <Copy size={13} aria-hidden />
          {t('Copy')}
        </Button>
      </header>
      {article && <Outline article={article} />}
      {row && (
        <article ref={setArticle} tabIndex={0}>
          <OpenPath value={(place) => openPath(place, session?.cwd ?? '')}>
            <Markdown text={text} />
          </OpenPath>
        </article>
      )}
    </main>
  );
}
