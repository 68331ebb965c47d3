import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { causeOf, say, t } from '../../api/language.ts';
import type { Worktree, WorktreeContents } from '../../api/model/worktrees.ts';
import {
  commitCount,
  holdingKinds,
  holdingsInShort,
  notMerged,
  sizeLabel,
} from '../../api/wording/worktree-words.ts';
import type { HostClient } from '../../host/transport/socket-client.ts';
import { withHost } from '../kit/host-access.ts';
import { print, sessionLine, warn } from '../kit/output.ts';
import { requirePerson } from '../kit/person-only.ts';
import { tableLines } from '../kit/table.ts';

const SHORT_COMMIT = 10;

interface WorktreeOptions {
  remove?: true;
  discard?: true;
  restore?: true;
}

/** No id has a slash or a dot. */
const idOrFolder = (given: string): string => (/[\\/.]/.test(given) ? resolve(given) : given);

function contentsText(worktree: Worktree & WorktreeContents): string {
  const { path, project, branch, base, state, ahead, bytes, holds } = worktree;
  return tableLines([
    [t('Folder'), path + (state === 'present' ? ` (${sizeLabel(bytes)})` : ` (${state})`)],
    [t('Project'), project],
    [t('Branch'), base ? `${branch} → ${base} (${commitCount(ahead)})` : branch],
    [t('Holds'), holdingsInShort(holds)],
    ...holdingKinds(holds).flatMap(([, names]) => names.map((name) => ['', `  ${name}`])),
  ]).join('\n');
}

function listText(worktrees: (Worktree & WorktreeContents)[]): string {
  const rows = worktrees.map(({ pickles: [pickle = '-'], branch, state, bytes, holds, path }) => [
    ...[pickle, branch, state === 'present' ? sizeLabel(bytes) : state],
    ...[holdingsInShort(holds), path],
  ]);
  return tableLines(rows).join('\n') || t('There are no worktrees.');
}

/** One that git cannot read hides no other. */
async function list(host: HostClient, command: Command): Promise<void> {
  const all = await host.call('worktrees', {});
  const readings = await Promise.all(
    all.map(({ path }) =>
      host.call('worktreeContents', { id: path }).catch((error: unknown) => `${path}: ${causeOf(error)}`),
    ),
  );
  const listed = readings.filter((reading) => typeof reading !== 'string');
  const faults = readings.filter((reading) => typeof reading === 'string');
  if (listed.length > 0 || faults.length === 0) print(command, listed, listText);
  if (faults.length > 0) throw new Error(faults.join('; '));
}

async function worktree(
  host: HostClient,
  command: Command,
  id: string,
  options: WorktreeOptions,
): Promise<void> {
  if (options.remove) {
    const removed = await host.call('removeWorktree', { id, discard: options.discard });
    print(command, removed, ({ path }) => t('Removed {{path}}.', { path }));
  } else if (options.restore) {
    print(command, await host.call('remakeWorktree', { id }), ({ path }) => path);
  } else {
    print(command, await host.call('worktreeContents', { id }), contentsText);
  }
}

async function merge(host: HostClient, command: Command, id: string): Promise<void> {
  requirePerson();
  const merged = await host.call('mergeWorktree', { id });
  const { commit, into, commits, uncommitted } = merged;
  if (uncommitted.length > 0) warn(say(notMerged(uncommitted)));
  const words = t('Merged {{commits}} into {{into}}.', { commits: commitCount(commits), into });
  print(command, merged, () => `${commit.slice(0, SHORT_COMMIT)}  ${words}`);
}

export function addWorktreeCommands(program: Command): void {
  program
    .command('merge <id>')
    .description('Bring a worktree’s commits into the branch that it started from')
    .option('--send-conflicts', 'ask the Pickle to resolve the conflicts of the last try')
    .action((given: string, { sendConflicts }: { sendConflicts?: true }, command: Command) =>
      withHost(async (host) => {
        const id = idOrFolder(given);
        if (sendConflicts) print(command, await host.call('sendConflicts', { id }), sessionLine);
        else await merge(host, command, id);
      }),
    );

  program
    .command('worktree <id>')
    .description('Show what a worktree holds, by its Pickle or its folder')
    .addOption(new Option('--remove', 'remove it, unless something would be lost').conflicts('restore'))
    .option('--discard', 'with --remove: whatever would be lost')
    .option('--restore', 'make a removed one again, from its branch')
    .action((id: string, options: WorktreeOptions, command: Command) => {
      if (options.discard && !options.remove) command.error('error: --discard needs --remove');
      if (options.discard) requirePerson();
      return withHost((host) => worktree(host, command, idOrFolder(id), options));
    });

  program
    .command('worktrees')
    .description('List the worktrees, with their size and what each holds')
    .option('--set-up <command>', 'save what to run first in each new worktree of a project; "" removes it')
    .option('--project <dir>', 'with --set-up: in place of the current folder')
    .action(({ setUp, project }: { setUp?: string; project?: string }, command: Command) => {
      if (project !== undefined && setUp === undefined) command.error('error: --project needs --set-up');
      return withHost(async (host) => {
        if (setUp === undefined) return list(host, command);
        requirePerson();
        const saved = await host.call('saveSetUpCommand', { cwd: resolve(project ?? '.'), command: setUp });
        print(command, saved, () => `${saved.project}: ${saved.command || t('No set-up command')}`);
      });
    });
}
