import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { PICKLE_VARIABLE } from '../../agents/runner.ts';
import { AGENT_IDS, type AgentId } from '../../api/model/agents.ts';
import { takesYesOrNo } from '../../api/model/questions.ts';
import { keptBecause, type RestoreOutcome } from '../../api/model/file-restore.ts';
import { Refusal, t } from '../../api/language.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { errorText } from '../../api/wording/error-words.ts';
import { inFull } from '../../api/wording/question-words.ts';
import { excerpt } from '../../api/wording/words.ts';
import { isWithin } from '../../base/paths.ts';
import type { HostClient } from '../../host/transport/socket-client.ts';
import { folderPath, positiveNumber } from '../kit/arguments.ts';
import { withHost } from '../kit/host-access.ts';
import { print, sessionLine, wantsJson, warn } from '../kit/output.ts';
import { messageFrom, stdinOption } from '../kit/piped-text.ts';
import { addWorkCommand } from './work-command.ts';
import { addWorktreeCommands } from './worktree-commands.ts';

const MAX_TIMER_MS = 2 ** 31 - 1;
/** By then the host has tried to deliver a message that was sent just before. */
const EXPLAIN_AFTER_MS = 1000;

const MENU_COMMANDS = {
  compact: 'Compress older context; returns once that has begun',
  stop: 'Stop what is running and pause the queue',
  archive: 'Take a Pickle out of the dock',
  restore: 'Bring an archived Pickle back',
} as const;

export async function printSession(
  command: Command,
  ask: (host: HostClient) => Promise<PickleSummary>,
): Promise<void> {
  print(command, await withHost(ask), sessionLine);
}

/** An idle terminal can hold a message up for ever, while the status says only “running”. */
async function explainWait(host: HostClient, id: string): Promise<void> {
  const { elsewhere, queued } = await host.call('summary', { id });
  if (elsewhere && queued > 0)
    warn(t('Another program has this session open, so its messages wait. If that one is idle, quit it.'));
}

function waitFor(host: HostClient, id: string, seconds: number | undefined): Promise<PickleSummary> {
  return new Promise((resolveWait, reject) => {
    host.call('wait', { id }).then(resolveWait, reject);
    // The wait itself reports whatever goes wrong.
    setTimeout(() => void explainWait(host, id).catch(() => undefined), EXPLAIN_AFTER_MS).unref();
    if (seconds === undefined) return;
    const timedOut = new Refusal('The Pickle was still busy after {{seconds}} s.', { seconds });
    setTimeout(reject, Math.min(seconds * 1000, MAX_TIMER_MS), timedOut).unref();
  });
}

async function causeOfFailure(host: HostClient, { id, status }: PickleSummary): Promise<string | null> {
  if (status !== 'failed' && status !== 'limited') return null;
  const error = (await host.call('show', { id })).messages.findLast(({ role }) => role === 'error');
  return error ? errorText(error.text) : null;
}

/** `yes` and `no` are words like any other where the question takes words. */
async function answer(
  host: HostClient,
  id: string,
  texts: string[],
  reason?: string,
): Promise<PickleSummary> {
  const [question] = (await host.call('show', { id })).questions;
  if (!question) throw new Refusal('No question is waiting.');
  if (takesYesOrNo(question) && process.env[PICKLE_VARIABLE])
    throw new Refusal('Only the person can answer that, not an agent that Pickle HUD runs.');
  const [text = null, ...more] = texts;
  const isYesOrNo = takesYesOrNo(question) && (text === 'yes' || text === 'no');
  const value = more.length > 0 ? texts : isYesOrNo ? text === 'yes' : text;
  await host.call('answer', { id, questionId: question.id, value, reason });
  return host.call('summary', { id });
}

interface RewindOptions {
  files?: true;
  undoFiles?: true;
  branch?: string;
}

function rewindText({ files, ...session }: PickleSummary & { files?: RestoreOutcome }): string {
  const changes = files?.changes.map(({ kind, path }) => `${kind.padEnd(10)}  ${path}`) ?? [];
  const kept = files?.kept.map(({ why, path }) => `left alone  ${path} (${keptBecause(why)})`) ?? [];
  return [sessionLine(session), ...changes, ...kept].join('\n');
}

async function rewind(
  host: HostClient,
  command: Command,
  { id, messageId, files, undoFiles, branch }: RewindOptions & { id: string; messageId?: string },
): Promise<void> {
  if (branch !== undefined) {
    print(command, await host.call('switchBranch', { id, branchId: branch }), sessionLine);
  } else if (undoFiles) {
    print(command, await host.call('undoFiles', { id }), rewindText);
  } else if (messageId === undefined) {
    const { points } = await host.call('history', { id });
    print(command, points, () =>
      points.map((point) => `${point.id}  ${excerpt(point.text, 100)}`).join('\n'),
    );
  } else {
    print(command, await host.call('rewind', { id, messageId, files }), rewindText);
  }
}

async function sync(host: HostClient, wanted: string): Promise<PickleSummary> {
  const session = await host.call('sync', { id: wanted });
  const { id } = session;
  // The sync has succeeded, even if a turn that began since makes the host refuse this.
  const history = await host.call('history', { id }).catch(() => null);
  for (const { id: branchId, text } of history?.branches ?? []) {
    const command = `pickle rewind ${id} --branch ${branchId}`;
    warn(
      t('An earlier branch ends with “{{text}}”. To get it back: {{command}}', {
        text: excerpt(text, 60),
        command,
      }),
    );
  }
  return session;
}

async function requiredMessage(command: Command, text: string | undefined): Promise<string> {
  return (await messageFrom(command, text)) ?? command.error('error: give TEXT, or pipe it in');
}

async function heardIn(host: HostClient, audio: string): Promise<string> {
  const words = await host.call('transcribeFile', { file: resolve(audio) });
  if (!words) throw new Refusal('No speech was heard, so nothing was sent.');
  return words;
}

interface NewOptions {
  cwd: string;
  agent?: AgentId;
  model?: string;
  worktree?: string | true;
}

const worktreeOption = (): Option =>
  new Option('--worktree [branch]', 'in a git worktree of its own, on that branch or a new one');

async function create(
  host: HostClient,
  text: string | undefined,
  { cwd, worktree, agent, model }: NewOptions,
): Promise<PickleSummary> {
  const request = { cwd: resolve(cwd), text, agent, model };
  if (worktree !== undefined)
    return host.call('createInWorktree', { ...request, branch: worktree === true ? undefined : worktree });
  const session = await host.call('create', request);
  // A host from before an upgrade cannot say.
  const title = await host.call('checkoutMate', { id: session.id }).catch(() => null);
  if (title !== null)
    warn(t('“{{title}}” already works in this checkout. With --worktree, a Pickle gets its own.', { title }));
  return session;
}

export function addPickleCommands(program: Command): void {
  program.commandsGroup('Pickles (need the app or “pickle serve”):');

  program
    .command('new [text]')
    .description('Start a Pickle')
    .option('--cwd <dir>', 'its folder', folderPath, '.')
    .addOption(new Option('--agent <agent>', 'the agent to run').choices(AGENT_IDS))
    .option('--model <model>', 'instead of the default')
    .addOption(worktreeOption())
    .addOption(stdinOption())
    .action(async (given: string | undefined, options: NewOptions, command: Command) => {
      const text = await messageFrom(command, given);
      await printSession(command, (host) => create(host, text, options));
    });

  program
    .command('send <id> [text]')
    .description('Send a message as the composer does; returns once it is stored')
    .addOption(new Option('--steer', 'deliver within the running turn').conflicts('followUp'))
    .option('--follow-up', 'deliver after the running turn')
    .addOption(stdinOption())
    .action(
      async (
        id: string,
        given: string | undefined,
        options: { steer?: true; followUp?: true },
        command: Command,
      ) => {
        const text = await requiredMessage(command, given);
        const mode = options.steer ? 'steer' : options.followUp && 'followUp';
        await printSession(command, (host) => host.call('send', { id, text, mode }));
      },
    );

  program
    .command('wait <id>')
    .description('Wait until nothing is running or about to, or until the agent asks a question')
    .option('--timeout <seconds>', 'give up with exit code 1', positiveNumber)
    .action((id: string, { timeout }: { timeout?: number }, command: Command) =>
      withHost(async (host) => {
        const session = await waitFor(host, id, timeout);
        const cause = await causeOfFailure(host, session);
        const showsQuestion = session.question && !wantsJson(command);
        const [question] = showsQuestion ? (await host.call('show', { id })).questions : [];
        print(command, { ...session, cause }, () =>
          question ? `${sessionLine(session)}\n\n${inFull(question)}` : sessionLine(session),
        );
        if (cause) warn(cause);
      }),
    );

  program
    .command('answer <id> [text...]')
    .description('Answer the waiting question: yes, no, an option or words; without text, cancel it')
    .option('--reason <text>', 'what to tell the agent with a refusal')
    .action((id: string, texts: string[], { reason }: { reason?: string }, command: Command) =>
      printSession(command, (host) => answer(host, id, texts, reason)),
    );

  program
    .command('switch')
    .description('Go on in another agent, which gets a brief with the next message')
    .argument('<id>')
    .addArgument(new Argument('<agent>').choices(AGENT_IDS))
    .option('--model <model>', 'instead of the agent’s own default')
    .option('--carry-on', 'take up an unfinished turn at once')
    .action((id: string, agent: AgentId, options: { model?: string; carryOn?: true }, command: Command) =>
      printSession(command, (host) =>
        host.call('switchAgent', { id, agent, model: options.model, carryOn: options.carryOn }),
      ),
    );

  program
    .command('queue <id>')
    .description('Show, resume or clear the queue')
    .addOption(new Option('--resume', 'deliver the paused messages').conflicts('clear'))
    .option('--clear', 'remove every waiting message')
    .action((id: string, { resume, clear }: { resume?: true; clear?: true }, command: Command) =>
      withHost(async (host) => {
        if (resume ?? clear) await host.call(resume ? 'resumeQueue' : 'clearQueue', { id });
        print(
          command,
          await host.call('queue', { id }),
          ({ queue }) =>
            queue
              .map(
                ({ text, mode, paused }) => `${(paused ? 'paused' : mode).padEnd(8)}  ${excerpt(text, 100)}`,
              )
              .join('\n') || 'The queue is empty.',
        );
      }),
    );

  program
    .command('rewind <id> [messageId]')
    .description('Rewind to a message of yours; without one, list them')
    .addOption(new Option('--files', 'also restore the files to before that message').conflicts('undoFiles'))
    .option('--undo-files', 'take the last restore of files back')
    .addOption(
      new Option('--branch <branchId>', 'go back to an earlier branch, which “sync” names').conflicts([
        'files',
        'undoFiles',
      ]),
    )
    .action((id: string, messageId: string | undefined, options: RewindOptions, command: Command) => {
      if (options.branch !== undefined && messageId !== undefined)
        command.error('error: --branch takes no message id');
      if (options.files && messageId === undefined) command.error('error: --files needs a message id');
      if (options.undoFiles && messageId !== undefined)
        command.error('error: --undo-files takes no message id');
      return withHost((host) => rewind(host, command, { id, messageId, ...options }));
    });

  for (const name of Object.keys(MENU_COMMANDS) as (keyof typeof MENU_COMMANDS)[]) {
    program
      .command(`${name} <id>`)
      .description(MENU_COMMANDS[name])
      .action((id: string, _options: object, command: Command) =>
        printSession(command, (host) => host.call(name, { id })),
      );
  }

  program
    .command('duplicate <id>')
    .description('Copy a session into a new Pickle')
    .addOption(worktreeOption())
    .addOption(new Option('--agent <agent>', 'with --worktree: the agent of the copy').choices(AGENT_IDS))
    .action((id: string, { worktree, agent }: Pick<NewOptions, 'worktree' | 'agent'>, command: Command) => {
      if (agent && worktree === undefined) command.error('error: --agent needs --worktree');
      return printSession(command, (host) =>
        worktree === undefined
          ? host.call('duplicate', { id })
          : host.call('duplicateIntoWorktree', {
              id,
              agent,
              branch: worktree === true ? undefined : worktree,
            }),
      );
    });

  addWorktreeCommands(program);
  addWorkCommand(program);

  program
    .command('sync <id>')
    .description('Read the session file again, and name any earlier branches')
    .action((id: string, _options: object, command: Command) =>
      printSession(command, (host) => sync(host, id)),
    );

  program
    .command('relocate')
    .description('Go on in another folder, as after its own has been moved')
    .argument('<id>')
    .argument('<dir>', 'where it is now', folderPath)
    .action((id: string, dir: string, _options: object, command: Command) =>
      withHost(async (host) => {
        const session = await host.call('relocate', { id, cwd: resolve(dir) });
        print(command, session, sessionLine);
        if (session.queuePaused)
          warn(t('Its messages wait for “pickle queue {{id}} --resume”.', { id: session.id }));
      }),
    );

  program
    .command('delete <id>')
    .description('Delete an archived Pickle, with every copy that we made of it')
    .action((id: string, _options: object, command: Command) =>
      withHost(async (host) => {
        const session = await host.call('summary', { id });
        await host.call('delete', { id: session.id });
        const worktrees = await host.call('worktrees', {}).catch(() => []);
        for (const { path } of worktrees.filter((one) => isWithin(one.path, session.cwd)))
          warn(t('Its worktree stays: {{path}}', { path }));
        print(command, { ...session, deleted: true }, () => `Deleted ${session.id}.`);
      }),
    );

  program
    .command('pin <id>')
    .description('Route Picky input to this Pickle')
    .option('--once', 'only the next input')
    .action((id: string, { once }: { once?: true }, command: Command) =>
      printSession(command, (host) => host.call('pin', { id, once })),
    );

  program
    .command('unpin')
    .description('Route Picky input to Picky again')
    .action(async (_options: object, command: Command) => {
      await withHost((host) => host.call('unpin', {}));
      print(command, { pinned: null, nextTarget: null }, () => 'Picky input goes to Picky.');
    });

  program
    .command('ask [text]')
    .description('Picky input, routed as Quick Input is')
    .option('--audio <file>', 'a WAV file to transcribe instead')
    .addOption(stdinOption().conflicts('audio'))
    .action(async (given: string | undefined, { audio }: { audio?: string }, command: Command) => {
      if (audio === undefined) {
        const text = await requiredMessage(command, given);
        return printSession(command, (host) => host.call('ask', { text }));
      }
      if (given !== undefined) command.error('error: give either TEXT or --audio FILE');
      return printSession(command, async (host) => host.call('ask', { text: await heardIn(host, audio) }));
    });

  program
    .command('resume-command <id>')
    .description('Print a command that continues the session in a terminal')
    .action(async (id: string, _options: object, command: Command) => {
      const line = await withHost((host) => host.call('resumeCommand', { id }));
      print(command, { command: line }, () => line);
    });
}
