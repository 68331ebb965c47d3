// The project as it stands on disk now.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from '../../base/paths.ts';
import { textOfBytes } from '../../base/text.ts';
import { gitText } from '../../workspaces/git.ts';
import { withoutPointer } from '../launch/pointers.ts';
import { privateAmong } from './private-files.ts';
import type { Project } from './working-state.ts';

const MEMORY_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  'CONVENTIONS.md',
  '.cursorrules',
  '.github/copilot-instructions.md',
];
const MAX_MEMORY_BYTES = 1_000_000;
const MAX_LINES = 80;

function linesOf(text: string | null): string[] {
  return text?.split('\n').filter(Boolean) ?? [];
}

function capped(lines: string[]): string[] {
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), `… ${lines.length - MAX_LINES} more`]
    : lines;
}

/** Two levels, with the number of files in each folder below them. */
function outline(files: string[]): string[] {
  const counts = new Map<string, number>();
  for (const file of files) {
    const head = /^[^/]+\/[^/]+\//.exec(file)?.[0] ?? file;
    counts.set(head, (counts.get(head) ?? 0) + 1);
  }
  return Array.from(counts, ([head, count]) => (head.endsWith('/') ? `${head} (${count})` : head));
}

async function memoryOf(cwd: string, env: NodeJS.ProcessEnv): Promise<Project['memory']> {
  // One is often a link to another, and a link may also lead out of the project.
  const present = MEMORY_FILES.map((name) => join(cwd, name)).filter(existsSync);
  const files = [...new Set(present.map((file) => realpathSync(file)))].filter((file) => {
    const stats = statSync(file);
    return isWithin(cwd, file) && stats.isFile() && stats.size <= MAX_MEMORY_BYTES;
  });
  const hidden = await privateAmong(files, env);
  return files
    .filter((file) => !hidden.has(file))
    .map((file) => ({
      path: relative(cwd, file),
      text: withoutPointer(textOfBytes(readFileSync(file))),
    }));
}

/** Null for a folder that is gone or closed to us: a brief is still of use without it. */
export async function readProject(folder: string | null, env: NodeJS.ProcessEnv): Promise<Project | null> {
  if (folder === null) return null;
  try {
    const cwd = realpathSync(folder);
    const [status, commits, files, memory] = await Promise.all([
      gitText(cwd, env, ['status', '--porcelain', '--branch']),
      gitText(cwd, env, ['log', '-5', '--no-show-signature', '--format=%h %s']),
      gitText(cwd, env, ['ls-files', '--cached', '--others', '--exclude-standard']),
      memoryOf(cwd, env),
    ]);
    const tree = files === null ? readdirSync(cwd) : outline(linesOf(files).sort());
    return { status: capped(linesOf(status)), commits: linesOf(commits), tree: capped(tree), memory };
  } catch {
    return null;
  }
}
