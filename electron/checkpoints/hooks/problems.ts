// Why hooks failed. A file of its own, because the store may be the cause.
import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../../../native/os/data-folder.ts';
import { parseObject } from '../../base/json.ts';

const MAX_LOG_BYTES = 64 * 1024;
const CAUSE_CHARS = 500;

export interface HookProblem {
  /** ISO. */
  at: string;
  agent: string;
  cause: string;
}

function logFile(dataFolder: string): string {
  return join(dataFolder, 'hook-problems.jsonl');
}

export function logProblem(dataFolder: string, agent: string, error: unknown): void {
  const cause = (error instanceof Error ? error.message : String(error)).slice(0, CAUSE_CHARS);
  const file = logFile(dataFolder);
  try {
    if (!existsSync(dataFolder)) makePrivateFolder(dataFolder);
    appendFileSync(file, `${JSON.stringify({ at: new Date(), agent, cause })}\n`, { mode: 0o600 });
    if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.old`);
  } catch {
    // The data folder itself is unusable, which `doctor` finds by itself.
  }
}

/** Newest first, each cause once. */
export function recentProblems(dataFolder: string, since: Date): HookProblem[] {
  const problems = [`${logFile(dataFolder)}.old`, logFile(dataFolder)]
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .flatMap((line) => (parseObject(line) as HookProblem | undefined) ?? [])
    .filter(({ at }) => at >= since.toISOString());
  const latest = new Map(problems.map((problem) => [`${problem.agent} ${problem.cause}`, problem]));
  return [...latest.values()].sort((a, b) => b.at.localeCompare(a.at));
}
