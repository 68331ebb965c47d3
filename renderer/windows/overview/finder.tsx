import fuzzysort from 'fuzzysort';
import { Search } from 'lucide-react';
import {
  type KeyboardEvent,
  lazy,
  type ReactNode,
  Suspense,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { t } from '../../../electron/api/language.ts';
import type { Particulars } from '../../../electron/api/methods/overview.ts';
import { isFinished } from '../../../electron/api/model/attention.ts';
import type { SessionSummary } from '../../../electron/api/model/catalog.ts';
import { call, desk } from '../../host/bridge.ts';
import { useHost } from '../../host/host-store.ts';
import { isComposing, keyName } from '../../host/keys.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { type Entry, everyPickle, matching, pastEntries } from './entries.ts';
import { EntryRow, rowIdOf } from './rows.tsx';
import { useSelection } from './use-selection.ts';

const MAX_QUERY_CHARS = 200;
const MAX_SESSIONS = 20_000;
/** Branches and costs are asked for this often. */
const PARTICULARS_MS = 10_000;
const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

/** It brings Markdown and the diff view, which the list need not wait for. */
const Detail = lazy(async () => ({ default: (await import('./detail.tsx')).Detail }));

const askParticulars = (): Promise<Record<string, Particulars>> => call('particulars', {});

async function choose(entry: Entry): Promise<void> {
  if (entry.kind === 'command') return desk('runCommand', { index: entry.index });
  const { id } = entry.kind === 'pickle' ? entry.pickle : entry.session;
  if (entry.kind === 'past' && entry.archived) await call('restore', { id });
  await call('open', { id });
  await desk('closeWindow', {});
}

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Fetched at the first key, since most openings are only a look. */
function useSessions(wanted: boolean): SessionSummary[] | undefined {
  const ask = useCallback(
    async () =>
      wanted ? (await call('browseSessions', { query: '', limit: MAX_SESSIONS })).sessions : undefined,
    [wanted],
  );
  const { value, failure } = useAnswer(ask);
  return failure ? [] : value;
}

export function Finder({ commands }: { commands: string[] }): ReactNode {
  const pickles = useHost((host) => host.pickles);
  const settings = useHost((host) => host.shared.settings);
  const [typed, setTyped] = useState<string>();
  const query = typed?.trim() ?? '';
  const now = useNow();
  const particulars = useAnswer(askParticulars, Math.floor(now / PARTICULARS_MS)).value;
  const sessions = useSessions(typed !== undefined);
  const past = useMemo(() => (sessions ? pastEntries(pickles, sessions) : []), [pickles, sessions]);
  // It keeps about a kilobyte for each name.
  useEffect(() => () => fuzzysort.cleanup(), []);
  const sections = useMemo(
    () => (query ? matching(query, { pickles, commands, past }) : everyPickle(pickles, settings)),
    [query, pickles, commands, past, settings],
  );
  const entries = sections.flatMap((section) => section.entries);

  const { selected, select, hold } = useSelection(entries, query !== '');

  const field = useRef<HTMLInputElement>(null);
  const selectedKey = selected?.key;
  const place = entries.findIndex(({ key }) => key === selectedKey);
  useEffect(() => {
    if (selectedKey) document.getElementById(rowIdOf(selectedKey))?.scrollIntoView({ block: 'nearest' });
  }, [selectedKey, place]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (isComposing(event) || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) select(entries[Math.max(0, Math.min(place + step, entries.length - 1))]);
    else if (selected) showOutcome(choose(selected));
  };
  const projects = [...new Set(pickles.flatMap(({ archived, project }) => (archived ? [] : project)))];
  const finished = pickles.filter(isFinished).length;
  const prompt = t('Find a Pickle, past session or command');

  return (
    <main className="panel overview">
      <header>
        <Search size={16} aria-hidden />
        <input
          {...CARET_HOME}
          ref={field}
          autoFocus
          role="combobox"
          aria-expanded
          aria-controls="entries"
          aria-activedescendant={selectedKey && rowIdOf(selectedKey)}
          aria-label={prompt}
          placeholder={prompt}
          maxLength={MAX_QUERY_CHARS}
          spellCheck={false}
          value={typed ?? ''}
          onChange={({ target }) => {
            setTyped(target.value);
            select(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </header>
      <div id="entries" role="listbox" aria-label={t('Overview')} tabIndex={-1} hidden={!selected}>
        {sections.map(({ key, title, entries: listed }) => (
          <div key={key} role="group" aria-label={title}>
            <div className="section-title" aria-hidden>
              {title}
            </div>
            {listed.map((entry) => (
              <EntryRow
                key={entry.key}
                {...{ entry, now, projects }}
                particulars={particulars?.[entry.key]}
                selected={entry === selected}
                onClick={({ detail }) => {
                  field.current?.focus();
                  if (entry.kind === 'pickle' && detail < 2) select(entry);
                  else showOutcome(choose(entry));
                }}
              />
            ))}
          </div>
        ))}
      </div>
      {!selected && (
        <p className="empty-state" role="status">
          {!query
            ? t('No Pickles yet. Type “new” to start one.')
            : sessions
              ? t('Nothing has that name.')
              : t('Looking for sessions…')}
        </p>
      )}
      {selected?.kind === 'pickle' && (
        <Suspense fallback={<div className="detail" />}>
          <Detail key={selected.key} pickle={selected.pickle} onReply={hold} />
        </Suspense>
      )}
      <FlashLine />
      <footer className="muted">
        {t('↑↓ choose · {{enter}} opens · Tab answers here · Esc closes', { enter: keyName('↩') })}
        <span className="spacer" />
        {selected?.kind === 'pickle' && (
          <Button look="link" onClick={() => showOutcome(choose(selected))}>
            {t('Open the card')}
          </Button>
        )}
        {finished > 0 && !query && (
          <Button look="link" onClick={() => showOutcome(desk('archiveFinished', {}))}>
            {t('Archive All Finished ({{number}})', { number: finished })}
          </Button>
        )}
      </footer>
    </main>
  );
}
