import { existsSync } from 'node:fs';
import { setImmediate as nextTask } from 'node:timers/promises';
import type { ReadingMethods } from '../../api/methods/reading.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { isForCard, parseComposer, slashWordOf } from '../../api/model/draft.ts';
import { findMarks } from '../../api/model/find.ts';
import { finderOf } from '../../api/model/marks.ts';
import type { Row } from '../../api/model/session.ts';
import type { RowMatches } from '../../api/model/session-views.ts';
import type { Fleet } from '../../pickles/fleet.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { shownText } from '../../sessions/search/row-matches.ts';
import { byStartingCall } from '../../sessions/views/subagent-calls.ts';
import { workAround } from '../../sessions/views/work.ts';
import { sessionIdOf } from '../../store/pickles.ts';
import type { Core } from '../core.ts';

const MAX_RECALLED = 200;
/** Other work gets its turn after so much text has been searched. */
const SLICE_CHARS = 500_000;

async function findRows(rows: readonly Row[], cwd: string, text: string): Promise<RowMatches[]> {
  const find = finderOf(findMarks(text));
  const found: RowMatches[] = [];
  let searched = 0;
  for (const row of rows) {
    const shown = shownText(row, cwd);
    const count = find(shown).length;
    if (count > 0) found.push({ rowId: row.id, count, best: count - 1 });
    searched += shown.length;
    if (searched > SLICE_CHARS) searched = await nextTask(0);
  }
  return found;
}

function asTyped(row: Row): string {
  if (row.kind === 'user') return row.answers ? '' : row.text;
  if (row.kind !== 'action' || !row.byPerson || !row.command) return '';
  // An extension's command that was cut short has a row of the same kind.
  if (slashWordOf(row.command)) return row.command;
  return `${row.byPerson === 'private' ? '!!' : '!'}${row.command}`;
}

export async function isStrayCommand(pickle: Pickle, text: string): Promise<boolean> {
  const word = slashWordOf(text);
  // The agent's own `/clear` would empty the card and archive nothing.
  if (isForCard(text)) return true;
  if (!word || parseComposer(text).kind !== 'message') return false;
  // As in "/tmp is full".
  if (word.rest && existsSync(`/${word.name}`)) return false;
  return !(await pickle.slashCommands()).some(({ name }) => name === word.name);
}

/** What was said goes to the archive, where it can be restored or deleted and gets no tile of its own. */
async function startOver(fleet: Fleet, pickle: Pickle): Promise<void> {
  const { record, segment } = pickle;
  const isEmpty = pickle.state.rows.length === 0;
  await pickle.startOver();
  if (isEmpty) {
    pickle.leaveNotesTo(undefined);
    return;
  }
  const { cwd, segments, title, lastSeen, model } = record;
  // Its agent may write a last line as it leaves, which looks like a session to watch.
  const watched = fleet.ofSession(segment);
  const pastOf = { id: pickle.id, isCopy: false };
  watched?.mark({ pastOf });
  pickle.leaveNotesTo(
    watched ?? fleet.create(cwd, { segments, title, lastSeen, model, archived: true, pastOf }),
  );
  await watched?.archive();
}

export function readingHandlers({ fleet, catalog }: Core): Handlers<ReadingMethods, unknown> {
  const rowsOf = async (id: string): Promise<Row[]> => (await fleet.find(id).whenLoaded()).rows();
  return {
    pickleWork: async ({ id, rowId }) => workAround(await rowsOf(id), rowId),
    pickleSubagents: async ({ id }) => {
      const sessions = new Set(fleet.find(id).record.segments.map(sessionIdOf));
      const subagents = await Promise.all([...sessions].map((session) => catalog.subagentsOf(session)));
      return byStartingCall(await rowsOf(id), subagents.flat());
    },
    findRows: async ({ id, text }) => findRows(await rowsOf(id), fleet.find(id).record.cwd, text),
    recentPrompts: async ({ id }) => {
      const prompts = (await rowsOf(id)).map(asTyped).filter((text) => text.trim());
      return [...new Set(prompts.reverse())].slice(0, MAX_RECALLED);
    },
    isStrayCommand: ({ id, text }) => isStrayCommand(fleet.find(id), text),
    startOver: async ({ id }) => startOver(fleet, await fleet.find(id).whenLoaded()),
  };
}
