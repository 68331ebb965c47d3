// What a process tells of the terminal that it runs in.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface TerminalProcess {
  tty: string;
  /** Its own id, then its parent's, and so on. */
  lineage: number[];
  /** Only those that name a terminal. */
  variables: Environment;
}

/** Long enough for macOS to ask whether we may control the terminal. */
const TOOL_TIMEOUT_MS = 30_000;
/** Each has the form of its value, because ps puts only a space between variables. */
const VARIABLES =
  /(?<=^|[\0 ])(?:TMUX=[^\0]+?,\d+,\d+|WINDOWID=\d+|__CFBundleIdentifier=[\w.-]+)(?=$|[\0\s])/g;

/** Null if the program is missing or fails. */
export function outputOf([program = '', ...args]: string[], env: Environment): Promise<string | null> {
  const options = { env, timeout: TOOL_TIMEOUT_MS, maxBuffer: 2 ** 26 };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout) => resolve(error ? null : stdout)),
  );
}

/** From /proc's list or from `ps -E`. */
export function terminalVariablesIn(environment: string): Environment {
  const entries = environment.match(VARIABLES) ?? [];
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2) as [string, string]));
}

/** From the columns pid, ppid and tty of ps. Null for a process with no terminal. */
export function placeIn(table: string, pid: number): Omit<TerminalProcess, 'variables'> | null {
  const rows = new Map(
    [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+(\S+)/gm)].map(([, id, parent, tty = '?']) => [
      Number(id),
      { parent: Number(parent), tty },
    ]),
  );
  const tty = rows.get(pid)?.tty;
  if (!tty || tty.startsWith('?')) return null;
  const lineage: number[] = [];
  for (let id = pid; id > 1 && !lineage.includes(id); id = rows.get(id)?.parent ?? 0) lineage.push(id);
  return { tty: `/dev/${tty}`, lineage };
}

/** Null for a process that has no terminal, or has gone. */
export async function terminalProcess(pid: number): Promise<TerminalProcess | null> {
  const ps = async (...args: string[]): Promise<string> =>
    (await outputOf(['ps', ...args], { PATH: '/bin:/usr/bin', LC_ALL: 'en_US.UTF-8' })) ?? '';
  const place = placeIn(await ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'tty='), pid);
  if (!place) return null;
  const environment =
    process.platform === 'linux'
      ? await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')
      : await ps('-wwE', '-o', 'args=', '-p', String(pid));
  return { ...place, variables: terminalVariablesIn(environment) };
}
