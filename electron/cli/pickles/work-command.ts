import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { Refusal, t } from '../../api/language.ts';
import { AGENT_IDS, type AgentId } from '../../api/model/agents.ts';
import { type CrewState, type CrewTask, MAX_WORKERS } from '../../api/model/worktrees.ts';
import { excerpt } from '../../api/wording/words.ts';
import type { HostClient } from '../../host/transport/socket-client.ts';
import { positiveInteger } from '../kit/arguments.ts';
import { withHost } from '../kit/host-access.ts';
import { oneLine, print, warn } from '../kit/output.ts';
import { requirePerson } from '../kit/person-only.ts';
import { tableLines } from '../kit/table.ts';

const POLL_MS = 200;
const NOTE_CHARS = 160;

interface WorkOptions {
  workflow?: string;
  project: string;
  agent?: AgentId;
  model?: string;
  parallel: number;
  check?: string;
  trust?: true;
}

function workerCount(text: string): number {
  const count = positiveInteger(text);
  if (count > MAX_WORKERS) throw new InvalidArgumentError(`Expected ${MAX_WORKERS} at most.`);
  return count;
}

/** An empty one, as from a variable that is not set, would pass every task. */
function checkCommand(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('Expected a command.');
  return text;
}

async function newsOf(
  host: HostClient,
  { id, title, status, pickle, note }: CrewTask,
): Promise<string | null> {
  if (status !== 'claimed') return `#${id} ${status}: ${excerpt(note, NOTE_CHARS)}`;
  if (!pickle) return null;
  const [question] = await host.call('questions', { id: pickle }).catch(() => []);
  return question
    ? `#${id} ${t('needs an answer, on its card or with “pickle answer {{pickle}}”: {{title}}', { pickle, title: question.title })}`
    : `#${id} ${t('under way in {{pickle}}: {{title}}', { pickle, title })}`;
}

/** Tells stderr what becomes of each task. */
async function untilOver(host: HostClient, id: string): Promise<CrewState> {
  const told = new Map<number, string | null>();
  for (;;) {
    const crew = await host.call('crew', { crew: id });
    for (const task of crew.tasks) {
      const news = await newsOf(host, task);
      if (news && news !== told.get(task.id)) warn(news);
      told.set(task.id, news);
    }
    if (crew.phase === 'over') return crew;
    await delay(POLL_MS);
  }
}

function tasksText({ tasks }: Pick<CrewState, 'tasks'>): string {
  const rows = tasks.map(({ id, status, pickle, title }) => [
    `#${id}`,
    status,
    pickle ?? '-',
    oneLine(title),
  ]);
  return tableLines(rows).join('\n') || t('No task is free.');
}

async function work(host: HostClient, command: Command, { project, ...options }: WorkOptions): Promise<void> {
  const { id, tasks: first } = await host.call('startWorkers', {
    ...options,
    cwd: resolve(project),
    attached: true,
  });
  if (first.length > 0 && options.check === undefined)
    warn(t('Without --check, a task counts as done when its agent ends its turn.'));
  const { tasks, gaveUp } = await untilOver(host, id);
  print(command, { tasks }, tasksText);
  if (tasks.some(({ status }) => status === 'done'))
    warn(
      t(
        'Each task’s work is in its Pickle’s worktree. To land it: pickle changes ID, pickle commit ID -m MESSAGE, pickle merge ID',
      ),
    );
  if (gaveUp !== null) throw new Error(gaveUp);
  const left = tasks.filter(({ status }) => status === 'failed' || status === 'pending');
  if (left.length > 0)
    throw new Refusal('Tasks not done: {{ids}}.', { ids: left.map((task) => `#${task.id}`).join(', ') });
}

export function addWorkCommand(program: Command): void {
  program
    .command('work')
    .description('Work off the task queue, with a Pickle and a worktree for each task')
    .option('--workflow <name>', 'only this workflow’s tasks')
    .option('--project <dir>', 'whose queue', '.')
    .addOption(new Option('--agent <agent>', 'the agent to run').choices(AGENT_IDS))
    .option('--model <model>', 'instead of the default')
    .option('--parallel <n>', 'how many at a time', workerCount, 1)
    .option('--check <command>', 'run in the worktree; exit code 0 means done', checkCommand)
    .option('--trust', 'answer “Trust this folder?” with yes in each worktree')
    .action((options: WorkOptions, command: Command) => {
      requirePerson();
      return withHost((host) => work(host, command, options));
    });
}
