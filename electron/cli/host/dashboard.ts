// Bare `pickle` on a terminal. It only chooses a command, which then runs as if it had been typed.
import { intro, isCancel, log, outro, select, text } from '@clack/prompts';
import { excerpt, folderName } from '../../api/wording/words.ts';
import { detectAgents, detectionLines } from '../sessions/agents.ts';
import { oneLine } from '../kit/output.ts';
import { type ListedSession, listSessions, searchSessions } from '../sessions/sessions.ts';

const LISTED_SESSIONS = 200;
const VISIBLE_SESSIONS = 12;
const TITLE_CHARS = 48;

/** The arguments of a command, or null to go back. */
type Choice = string[] | null;

function asChoice(answer: string[] | symbol): Choice {
  return isCancel(answer) ? null : (answer as string[]);
}

function chooseUse(session: ListedSession): Promise<Choice> {
  const { id, title } = session;
  return select({
    message: excerpt(title, TITLE_CHARS),
    options: [
      { value: ['show', id], label: 'Show the conversation' },
      { value: ['actions', id], label: 'List its actions' },
      { value: ['handoff', id], label: 'Hand it off', hint: 'a brief, in a file and on the clipboard' },
    ],
  }).then(asChoice);
}

async function chooseSession(sessions: (ListedSession & { snippet?: string })[]): Promise<Choice> {
  if (sessions.length === 0) {
    log.warn('No sessions found.');
    return null;
  }
  const options = sessions.map((session, index) => ({
    value: index,
    label: `${session.agent.padEnd(11)}  ${session.status.padEnd(11)}  ${excerpt(session.title, TITLE_CHARS)}`,
    hint: oneLine(session.snippet ?? folderName(session.cwd ?? '')),
  }));
  for (let initialValue = 0; ;) {
    const index = await select({
      message: 'Which session?',
      options,
      initialValue,
      maxItems: VISIBLE_SESSIONS,
    });
    if (typeof index !== 'number') return null;
    const choice = await chooseUse(sessions[index] as ListedSession);
    if (choice) return choice;
    initialValue = index;
  }
}

async function chooseBySearch(): Promise<Choice> {
  const query = await text({ message: 'Search for' });
  if (typeof query !== 'string' || !query.trim()) return null;
  return chooseSession(await searchSessions(query, { limit: LISTED_SESSIONS }));
}

const MENU: Record<string, () => Choice | Promise<Choice>> = {
  'Browse sessions': async () => chooseSession(await listSessions({ limit: LISTED_SESSIONS })),
  'Search sessions': chooseBySearch,
  "Hand off this folder's latest session": () => ['handoff'],
  'Watch for changes and limits': () => ['watch'],
  'Explore in a browser': () => ['explore'],
  'Open the app': () => ['open'],
  Help: () => ['--help'],
};

/** Null when the person quits. */
export async function chooseCommand(): Promise<Choice> {
  intro('Pickle HUD');
  log.message(detectionLines(await detectAgents()));
  const options = [...Object.keys(MENU), 'Quit'].map((value) => ({ value }));
  for (;;) {
    const picked = await select({ message: 'What next? (arrows or j/k; Esc goes back)', options });
    const choose = typeof picked === 'string' ? MENU[picked] : undefined;
    const choice = await choose?.();
    if (choice === null) continue;
    outro(choice && `pickle ${choice.join(' ')}`);
    return choice ?? null;
  }
}
