// The files that a session's shell commands changed. A transcript does not say, so git and the clock have to.
import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Row } from '../../api/model/session.ts';
import { doesWork } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';
import { gitText, isFindersChange } from '../../workspaces/git.ts';
import { realPath, repositoryOf } from '../redaction/settings-files.ts';

const MAX_COMMITS = 500;
const MAX_FILES = 5_000;
/** Git counts whole seconds, and a transcript's clock is a little behind the disk's. */
const SLACK_MS = { commit: 1_000, file: 50 };
/** For a command that nothing but the person's next message follows. */
const OPEN_END_MS = 10_000;
const COMMITS = /\b(?:commit|cherry-pick|revert|git am|npm version)\b/;
const WRITES = /(?<![\d&=-])>(?!&| ?\/dev\/)|\btee\b|\s-[a-zA-Z]*i\b|--in-place|\s-(?:delete|exec)\b/;
const GIT_WRITES = /^(?:apply|mv|rm)$/;

interface Run {
  rowId: string;
  command: string;
  output: string;
  from: number;
  to: number;
}

interface Commit {
  hash: string;
  at: number;
  files: string[];
}

/** Checking out or pulling touches files too, but those changes are other people's. */
function mayWrite({ command }: Run): boolean {
  return (
    WRITES.test(command) ||
    stepsOf(command).some(({ bare }) => (bare[0] === 'git' ? GIT_WRITES.test(bare[1] ?? '') : doesWork(bare)))
  );
}

/** Each lasts until the next thing that the session recorded. */
function runsIn(rows: readonly Row[]): Run[] {
  const runs: Run[] = [];
  let next: Row | undefined;
  let later: Row | undefined;
  for (const row of rows.toReversed()) {
    if (row.at === null) continue;
    // Calls that were made together have one time.
    if (next?.at !== row.at) later = next;
    next = row;
    if (row.kind !== 'action' || !row.command || row.byPerson === 'private') continue;
    const limit = row.outcome === 'running' ? Infinity : row.at + OPEN_END_MS;
    const to = later && later.kind !== 'user' ? (later.at ?? limit) : Math.min(later?.at ?? limit, limit);
    runs.push({ rowId: row.id, command: row.command, output: row.output ?? '', from: row.at, to });
  }
  return runs;
}

function commitsIn(log: string | null): Commit[] {
  return (log?.split('\x01').slice(1) ?? []).map((entry) => {
    const [head = '', ...files] = entry.split(/\0\n?/).filter(Boolean);
    const [hash = '', seconds] = head.split(' ');
    return { hash, at: Number(seconds) * 1_000, files };
  });
}

/** A file that is gone has no time of its own. */
function changedAt(path: string): number | undefined {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return undefined;
  }
}

function during(at: number, slack: number): (run: Run) => boolean {
  return ({ from, to }) => at >= from - slack && at <= to + slack;
}

/** By the id of the command's row. What others changed between the session's commands is left out. */
export async function shellChanges(
  cwd: string | null,
  rows: readonly Row[],
  env: NodeJS.ProcessEnv,
): Promise<Map<string, string[]>> {
  const folder = cwd === null ? undefined : realPath(cwd);
  const repository = folder && repositoryOf(folder);
  const runs = repository ? runsIn(rows) : [];
  const writers = runs.filter(mayWrite);
  const committers = runs.filter(({ command }) => COMMITS.test(command));
  if (!cwd || !folder || !repository || writers.length + committers.length === 0) return new Map();

  const printed = new Map(
    committers.flatMap((run) =>
      Array.from(
        run.output.matchAll(/^\[.{1,200} ([\da-f]{7,40})\] /gm),
        ([, hash = '']) => [hash.slice(0, 7), run] as const,
      ),
    ),
  );
  const log = [
    'log',
    '-z',
    '--name-only',
    '--no-renames',
    '--no-show-signature',
    '--format=%x01%H %ct',
    `-${MAX_COMMITS}`,
  ];
  const start = new Date((runs.at(-1)?.from ?? 0) - SLACK_MS.commit).toISOString();
  const end = Math.min(runs[0]?.to ?? 0, Date.now()) + SLACK_MS.commit;
  const [status, meanwhile, since, named] = await Promise.all([
    gitText(repository, env, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']),
    gitText(repository, env, [
      ...log,
      `--since=${start}`,
      `--until=${new Date(end).toISOString()}`,
      'HEAD',
      '--branches',
      '--',
    ]),
    gitText(repository, env, [...log, `--since=${new Date(end).toISOString()}`]),
    printed.size > 0
      ? gitText(repository, env, [
          ...log,
          '--no-walk',
          '--ignore-missing',
          ...[...printed.keys()].slice(0, MAX_COMMITS),
          '--',
        ])
      : null,
  ]);

  const changes = new Map<string, Set<string>>();
  const credit = (run: Run | undefined, name: string): void => {
    if (run) changes.set(run.rowId, (changes.get(run.rowId) ?? new Set<string>()).add(name));
  };
  const commits = [named, meanwhile, since].flatMap(commitsIn);
  // A command that printed its commits has no others, whoever else committed in that second.
  const telling = new Set(printed.values());
  const quiet = committers.filter((run) => !telling.has(run));
  for (const { hash, at, files } of commits) {
    const run = printed.get(hash.slice(0, 7)) ?? quiet.find(during(at, SLACK_MS.commit));
    for (const name of files.slice(0, MAX_FILES)) credit(run, name);
  }
  const uncommitted =
    status
      ?.split('\0')
      .filter((line) => line && !isFindersChange(line))
      .map((line) => line.slice(3)) ?? [];
  for (const name of [...new Set([...uncommitted, ...commits.flatMap(({ files }) => files)])].slice(
    0,
    MAX_FILES,
  )) {
    const at = changedAt(join(repository, name));
    const word = relative(folder, join(repository, name));
    credit(
      writers.find(at === undefined ? ({ command }) => command.includes(word) : during(at, SLACK_MS.file)),
      name,
    );
  }
  // As the session spells its folder, which may be through a link.
  const top = join(cwd, relative(folder, repository));
  return new Map(
    Array.from(changes, ([rowId, names]) => [rowId, Array.from(names, (name) => join(top, name))]),
  );
}
