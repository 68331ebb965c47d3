import { ChevronDown, ChevronUp, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { CompactionRow } from '../../../electron/api/model/session.ts';
import { tokenChange } from '../../../electron/api/wording/words.ts';
import { call, query } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { attempt, FlashLine } from '../../ui/flash.tsx';
import { usePickle } from '../../host/host-store.ts';
import { holdsCommand, isComposing } from '../../host/keys.ts';
import { copyText, Markdown } from '../../conversation/markdown.tsx';
import { rangesOf } from './find.ts';
import './report.css';

function Find({ article }: { article: HTMLElement }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [{ text, index }, setSearch] = useState({ text: '', index: 0 });
  const ranges = useMemo(() => rangesOf(article, text), [article, text]);
  const step = (by: number): void =>
    setSearch({ text, index: ranges.length && (index + by + ranges.length) % ranges.length });

  useEffect(() => {
    CSS.highlights.set('found', new Highlight(...ranges));
    CSS.highlights.set('current', new Highlight(...ranges.slice(index, index + 1)));
    ranges[index]?.startContainer.parentElement?.scrollIntoView({ block: 'center' });
  }, [ranges, index]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.code === 'KeyF' && holdsCommand(event)) field.current?.select();
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);

  return (
    <div className="button-row" role="search">
      <span className="muted" role="status">
        {text &&
          (ranges.length
            ? t('{{position}} of {{total}}', { position: index + 1, total: ranges.length })
            : t('No matches'))}
      </span>
      <input
        ref={field}
        className="field"
        type="search"
        placeholder={t('Find')}
        aria-label={t('Find')}
        value={text}
        onChange={({ target }) => setSearch({ text: target.value, index: 0 })}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && step(event.shiftKey ? -1 : 1)}
      />
      <IconButton
        icon={ChevronUp}
        label={t('Previous match')}
        disabled={!ranges.length}
        onClick={() => step(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label={t('Next match')}
        disabled={!ranges.length}
        onClick={() => step(1)}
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

export function Report(): ReactNode {
  const id = query('id');
  const title = usePickle(id)?.title ?? '';
  const [row, setRow] = useState<CompactionRow>();
  const [article, setArticle] = useState<HTMLElement | null>(null);
  useEffect(
    () =>
      attempt(
        call('row', { id, rowId: query('rowId') }).then(
          (found) => found.kind === 'compaction' && setRow(found),
        ),
      ),
    [id],
  );

  return (
    <main className="report">
      <title>{`${t('Session compacted')} — ${title}`}</title>
      <header>
        <div className="report-title">
          <h1 className="truncate">{title}</h1>
          <p className="muted truncate">
            {t('Session compacted')} {row && tokenChange(row)}
          </p>
        </div>
        <FlashLine />
        {article && <Find article={article} />}
        <Button disabled={!row} onClick={() => copyText(row?.summary ?? '')}>
          <Copy size={13} aria-hidden />
          {t('Copy')}
        </Button>
      </header>
      {article && <Outline article={article} />}
      {row && (
        <article ref={setArticle} tabIndex={0}>
          <Markdown text={row.summary ?? ''} />
        </article>
      )}
    </main>
  );
}
