// What the overview lists: every Pickle, or whatever matches the query.
import fuzzysort from 'fuzzysort';
import { t } from '../../../electron/api/language.ts';
import { docked } from '../../../electron/api/methods/snapshot.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { byAttention, needingAttention } from '../../../electron/api/model/attention.ts';
import type { SessionSummary } from '../../../electron/api/model/catalog.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { type Grouping, groupsOf } from '../../../electron/api/model/tile-groups.ts';
import { attentionCount, folderName, inert } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';

export type Entry = {
  key: string;
  name: string;
  /** Where the query is in `name`. */
  matched?: readonly number[];
} & (
  | { kind: 'pickle'; pickle: PickleSummary }
  /** An archived Pickle, or a session that never was one. */
  | { kind: 'past'; session: Pick<SessionSummary, 'id' | 'agent' | 'cwd' | 'updatedAt'>; archived: boolean }
  | { kind: 'command'; index: number }
);

export interface Section {
  key: string;
  title: string;
  entries: Entry[];
}

const MAX_PAST = 30;
/** Below this, the query's letters are only scattered through a name. */
const THRESHOLD = 0.25;
/** What a match in the folder, group or agent is worth beside one in the name. */
const BESIDE_THE_NAME = 0.8;
/** Each has to match clearly better than a Pickle to come before it. */
const [COMMAND, PAST] = [0.85, 0.75];

const pickleEntry = (pickle: PickleSummary): Entry => ({
  kind: 'pickle',
  key: pickle.id,
  name: inert(pickle.title),
  pickle,
});

export function everyPickle(pickles: readonly PickleSummary[], grouping: Grouping): Section[] {
  const needing = needingAttention(pickles);
  const picky = pickles.filter(({ role }) => role === 'main');
  const groups = [...groupsOf(docked(pickles), grouping), { key: 'picky', name: 'Picky', pickles: picky }];
  return [
    { key: 'needing', title: attentionCount(needing.length), entries: needing.map(pickleEntry) },
    ...groups.map(({ key, name, pickles: members }) => ({
      key,
      title: name,
      entries: byAttention(members.filter((pickle) => !needing.includes(pickle))).map(pickleEntry),
    })),
  ].filter(({ entries }) => entries.length > 0);
}

/** Newest first. A session that is part of a Pickle is found as that. */
export function pastEntries(pickles: readonly PickleSummary[], sessions: readonly SessionSummary[]): Entry[] {
  const nameOf = ({ agent, nativeId }: Pick<SessionSummary, 'agent' | 'nativeId'>): string =>
    `${agent} ${nativeId}`;
  const known = new Set(pickles.flatMap((pickle) => [pickle, ...pickle.earlier]).map(nameOf));
  return [...pickles.filter(({ archived }) => archived), ...sessions.filter((one) => !known.has(nameOf(one)))]
    .sort((a, b) => Number(b.updatedAt > a.updatedAt) - Number(b.updatedAt < a.updatedAt))
    .map((session) => ({
      kind: 'past',
      key: `past ${nameOf(session)}`,
      name: inert(session.title ?? t('Untitled session')),
      session,
      archived: 'archived' in session,
    }));
}

function contextOf(entry: Entry): string {
  if (entry.kind === 'command') return '';
  const { agent, cwd } = entry.kind === 'past' ? entry.session : entry.pickle;
  const more = entry.kind === 'pickle' ? [folderName(entry.pickle.project), entry.pickle.group] : [];
  return [worktreeLabel(cwd ?? '') ?? folderName(cwd ?? ''), ...more, AGENT_NAMES[agent]].join(' ');
}

/** The kind with the best match comes first. */
export function matching(
  query: string,
  { pickles, past, commands }: { pickles: readonly PickleSummary[]; past: Entry[]; commands: string[] },
): Section[] {
  const section = (title: string, among: Entry[], weight = 1, limit = 0): Section & { score: number } => {
    const found = fuzzysort.go(query, among, {
      keys: ['name', contextOf],
      threshold: THRESHOLD,
      limit,
      scoreFn: (result) => result.score * (result[0]?.score ? 1 : BESIDE_THE_NAME),
    });
    const entries = found.map((result) => ({ ...result.obj, matched: [...(result[0]?.indexes ?? [])] }));
    return { key: title, title, entries, score: weight * (found[0]?.score ?? 0) };
  };
  return [
    section(t('Pickles'), byAttention(pickles.filter(({ archived }) => !archived)).map(pickleEntry)),
    section(
      t('Commands'),
      commands.map((name, index) => ({ kind: 'command', key: `command ${index}`, name, index })),
      COMMAND,
    ),
    section(t('Past sessions'), past, PAST, MAX_PAST),
  ]
    .filter(({ entries }) => entries.length > 0)
    .sort((a, b) => b.score - a.score);
}
