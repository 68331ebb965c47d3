import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import {
  MARKS,
  type Mark,
  MAX_BUDGET,
  MAX_NOTE_CHARS,
  MIN_BUDGET,
  MODES,
  PROFILES,
  SECTION_IDS,
  type SectionId,
  TARGET_IDS,
} from '../../api/model/handoff.ts';
import { AGENT_IDS } from '../../api/model/session.ts';
import { positiveInteger } from '../kit/arguments.ts';
import type { CaptureFlags, HandoffFlags } from './export.ts';
import type { PatternFlags } from './notes.ts';

/** The names that picklejar gives the same sections. */
const OTHER_NAMES: Record<string, SectionId> = {
  'next-action': 'state',
  progress: 'plan',
  'active-files': 'files',
  'recent-actions': 'tools',
};

function budget(text: string): number {
  const tokens = positiveInteger(text);
  if (tokens < MIN_BUDGET || tokens > MAX_BUDGET)
    throw new InvalidArgumentError(`Expected ${MIN_BUDGET} to ${MAX_BUDGET}.`);
  return tokens;
}

function actionNumbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(',').map(positiveInteger)];
}

function note(text: string): string {
  if (!text.trim() || text.length > MAX_NOTE_CHARS)
    throw new InvalidArgumentError(`Expected 1 to ${MAX_NOTE_CHARS} characters.`);
  return text.trim();
}

function onSession(program: Command, name: string): Command {
  return program
    .command(`${name} [id]`)
    .addOption(
      new Option('-s, --source <agent>', 'with no id: only this agent’s sessions').choices(AGENT_IDS),
    )
    .option('-p, --project <dir>', 'the project’s folder; with no id, its latest session is taken')
    .option('-o, --output <file>', 'write to this file or into this folder')
    .addOption(new Option('--stdout', 'print it, and write no file').conflicts('output'));
}

function addHandoff(program: Command): void {
  const handoff = onSession(program, 'handoff')
    .description('A brief from which any agent can carry a session on')
    .addOption(new Option('-t, --target <agent>', 'who will read it').choices(TARGET_IDS))
    .option('--tokens <n>', 'the budget (default: by target)', budget)
    .addOption(new Option('--profile <profile>', 'which marked actions count').choices(PROFILES))
    .addOption(new Option('--mode <mode>', 'carry on at once, or read and wait').choices(MODES))
    .option('--dry-run', 'show what it would hold, and write nothing')
    .option('--no-clipboard', 'leave the clipboard alone')
    .addOption(new Option('--launch', 'start the target in the project’s folder').conflicts('stdout'))
    .addOption(new Option('--file <capture>', 'from a capture instead of a session').conflicts('source'))
    .option('--exclude-actions <numbers>', 'leave these out, as in 2,5', actionNumbers)
    .option('--interactive-actions', 'choose the actions to leave out')
    .option('--list-actions', 'only list the actions and their numbers')
    .option('--ignore-curation', 'treat every action as unmarked')
    .option('--with-discarded-paths', 'list the rejected actions as a warning')
    .option('--remove-pointers', 'only take our pointers out of instruction files');
  const omissions = [...SECTION_IDS.map((id) => [id, id] as const), ...Object.entries(OTHER_NAMES)].map(
    ([name, section]) => {
      const option = new Option(
        `--without-${name}`,
        name === section ? 'leave this section out' : `as --without-${section}`,
      );
      handoff.addOption(option);
      return { section, isSet: (): boolean => handoff.getOptionValue(option.attributeName()) === true };
    },
  );
  handoff.action(async (id: string | undefined, flags: HandoffFlags) => {
    if (flags.launch && !flags.target) handoff.error('error: --launch needs --target');
    if (id !== undefined && flags.file !== undefined) handoff.error('error: give an id or --file, not both');
    const without = omissions.filter(({ isSet }) => isSet()).map(({ section }) => section);
    const { runHandoff } = await import('./export.ts');
    await runHandoff(handoff, id, { ...flags, without });
  });
}

export function addHandoffCommands(program: Command): void {
  const notes = (): Promise<typeof import('./notes.ts')> => import('./notes.ts');
  program.commandsGroup('Handoff (no host needed):');
  addHandoff(program);

  onSession(program, 'capture')
    .description('A session’s working state as portable, redacted JSON')
    .action(async (id: string | undefined, flags: CaptureFlags, command: Command) =>
      (await import('./export.ts')).runCapture(command, id, flags),
    );

  program
    .command('curate <id>')
    .description('Mark an action, or unmark it with “default”')
    .argument('<n>', 'its number in “pickle actions”', positiveInteger)
    .addArgument(new Argument('<status>').choices([...MARKS, 'default']))
    .action(async (id: string, number: number, mark: Mark | 'default', _flags: object, command: Command) =>
      (await notes()).curate(command, id, number, mark === 'default' ? null : mark),
    );

  program
    .command('goal <id>')
    .description('Set the goal that a session’s briefs lead with')
    .argument('<text>', 'the goal', note)
    .action(async (id: string, text: string, _flags: object, command: Command) =>
      (await notes()).setGoal(command, id, text),
    );

  program
    .command('decide <id>')
    .description('Record a decision for a session’s briefs')
    .argument('<what>', 'the decision', note)
    .argument('<why>', 'its reason', note)
    .action(async (id: string, what: string, why: string, _flags: object, command: Command) =>
      (await notes()).decide(command, id, { what, why }),
    );

  program
    .command('remember <id>')
    .description('Pin a fact that outlives compaction and leads every brief, or list them')
    .argument('[text]', `the fact, in up to ${MAX_NOTE_CHARS} characters`, note)
    .option('--remove <n>', 'unpin the fact with this number', positiveInteger)
    .action(
      async (id: string, text: string | undefined, { remove }: { remove?: number }, command: Command) => {
        if (text !== undefined && remove !== undefined)
          command.error('error: give a fact or --remove, not both');
        await (await notes()).remember(command, id, text, remove);
      },
    );

  program
    .command('redact')
    .description('List or change your own redaction patterns')
    .option('--add <pattern...>', 'regular expressions whose matches are never exported')
    .option('--remove <pattern...>', 'patterns to drop')
    .action(async (flags: PatternFlags, command: Command) => (await notes()).changePatterns(command, flags));
}
