import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { PICKLE_VARIABLE } from '../../agents/runner.ts';
import { inert } from '../../api/inert.ts';
import { Refusal, t } from '../../api/language.ts';
import { type Changes, countOf, fileCount, remarksOn, type ToolOutcome } from '../../api/model/changes.ts';
import type { HostClient } from '../../host/transport/socket-client.ts';
import { positiveInteger } from '../kit/arguments.ts';
import { withHost } from '../kit/host-access.ts';
import { oneLine, print, wantsJson, warn } from '../kit/output.ts';
import { endSignal } from '../kit/signals.ts';
import { tableLines } from '../kit/table.ts';

interface ChangesOptions {
  turn?: number;
  uncommitted?: true;
  diff?: true;
}

function listText({ files }: Changes): string {
  if (files.length === 0) return t('No changes.');
  const rows = files.map((file) => [
    file.status,
    oneLine(file.renamedFrom ? `${file.renamedFrom} → ${file.path}` : file.path),
    file.added + file.removed > 0 ? `+${file.added} −${file.removed}` : '',
    remarksOn(file).join(', '),
  ]);
  const { added, removed } = countOf(files);
  return [...tableLines(rows), `${fileCount(files.length)} +${added} −${removed}`].join('\n');
}

async function showChanges(id: string, options: ChangesOptions, command: Command): Promise<void> {
  if (options.turn && options.uncommitted) command.error('error: give --turn or --uncommitted, not both');
  const scope = options.turn ?? (options.uncommitted ? 'uncommitted' : 'all');
  const changes = (await withHost((host) => host.call('changes', { id, scope }))) as Changes;
  const { workspace: folder, isRepository, files, leftOut } = changes;
  // A script would take what the transcript records for all that changed. Of a folder that is gone, it is all there is.
  if (!isRepository && (files.length === 0 || existsSync(folder)))
    throw new Refusal('{{folder}} is not in a git repository.', { folder });
  if (files.some(({ source }) => source === 'transcript'))
    warn(t('Some of this comes from the transcript, which lacks what commands changed.'));
  if (leftOut > 0) warn(t('Files that are not listed: {{total}}.', { total: leftOut }));
  if (options.diff && !wantsJson(command)) {
    const { patchOf } = await import('./patch.ts');
    const patch = patchOf(files);
    process.stdout.write(process.stdout.isTTY ? inert(patch.toString()) : patch);
  } else print(command, changes, listText);
}

/** The host runs git, so Control-C has to be passed on. What git and its hooks printed goes to stderr. */
function throughGit<Outcome extends ToolOutcome>(
  id: string,
  ask: (host: HostClient) => Promise<Outcome>,
): Promise<Outcome> {
  // The host would run hooks, and use the person's logins, outside the agent's own guard rails.
  if (process.env[PICKLE_VARIABLE]) throw new Refusal('An agent that Pickle HUD runs must use git itself.');
  return withHost(async (host) => {
    endSignal()
      .then(() => host.call('stopGit', { id }))
      .catch(() => undefined);
    const outcome = await ask(host);
    if (outcome.output) process.stderr.write(`${outcome.output}\n`);
    return outcome;
  });
}

export function addChangeCommands(program: Command): void {
  program.commandsGroup('A Pickle’s work (need the app or “pickle serve”):');

  program
    .command('changes <id>')
    .description('List what a Pickle changed')
    .option('--turn <n>', 'only in the turn of your nth message', positiveInteger)
    .option('--uncommitted', 'only what is not committed yet')
    .option('--diff', 'print the diffs')
    .action(showChanges);

  program
    .command('commit <id> [paths...]')
    .description('Commit a Pickle’s changes, or the named ones')
    .requiredOption('-m, --message <message>', 'the commit message')
    .action(async (id: string, named: string[], { message }: { message: string }, command: Command) => {
      const paths = named.length > 0 ? named : undefined;
      const { commit } = await throughGit(id, (host) =>
        host.call('commit', { id, message, paths, cwd: process.cwd() }),
      );
      if (!commit) throw new Refusal('Nothing was committed: git or one of its hooks refused.');
      print(command, { commit }, () => commit);
    });

  program
    .command('push <id>')
    .description('Push the branch that a Pickle works on')
    .option('--pull-request', 'then open a pull request with gh')
    .action(async (id: string, { pullRequest }: { pullRequest?: true }, command: Command) => {
      const { ok, url } = await throughGit(id, (host) => host.call('push', { id, pullRequest }));
      if (!ok) throw new Refusal(pullRequest ? 'No pull request was opened.' : 'The push failed.');
      print(command, { url }, () => url ?? '');
    });
}
