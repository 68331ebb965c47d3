import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';

export interface RunningProcess {
  pid: number;
  parentPid: number;
  /** The one of the wanted names that it goes by. */
  name: string;
  argv: string[];
  /** With links resolved. Null for another user's process. */
  cwd: string | null;
  /** Epoch milliseconds, good to about a second. */
  startedAt: number;
}

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*)$/i;
/** USER_HZ, which is fixed on Linux whatever the kernel's own tick. */
const TICKS_PER_SECOND = 100;
const TOOL_TIMEOUT_MS = 5_000;

/** Which of `names` a command line runs: as the program, as its changed title or as an interpreter's script. */
export function programName(argv: readonly string[], names: readonly string[]): string | undefined {
  const program = basename(argv[0] ?? '').trim();
  const script = INTERPRETER.test(program) ? argv.slice(1).find((word) => !word.startsWith('-')) : undefined;
  const name = script === undefined ? program : basename(script).replace(/\.([cm]?js|py)$/, '');
  return names.includes(name) ? name : undefined;
}

/** Null when the process has just exited or is not ours to inspect. */
function inspect<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}

/** The fields of /proc/PID/stat from the state on. The name before them may hold spaces and brackets. */
function statFields(pid: number): string[] | null {
  const stat = inspect(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? null;
}

function allPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

function startOf(fields: string[]): number {
  const bootedAt = Date.now() - parseFloat(readFileSync('/proc/uptime', 'utf8')) * 1000;
  return bootedAt + (Number(fields[19]) / TICKS_PER_SECOND) * 1000;
}

function findOnLinux(names: readonly string[]): RunningProcess[] {
  return allPids().flatMap((pid) => {
    const argv = inspect(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')) ?? [];
    const name = programName(argv, names);
    const fields = name && statFields(pid);
    if (!fields) return [];
    const cwd = inspect(() => readlinkSync(`/proc/${pid}/cwd`));
    return { pid, parentPid: Number(fields[1]), name, argv, cwd, startedAt: startOf(fields) };
  });
}

/** lsof exits 1 when one of its processes has gone, and still prints the rest. */
function outputOf(program: string, args: string[]): Promise<string> {
  const options = { timeout: TOOL_TIMEOUT_MS, maxBuffer: 2 ** 26, env: { LC_ALL: 'en_US.UTF-8' } };
  return new Promise((resolve) => execFile(program, args, options, (_error, stdout) => resolve(stdout)));
}

/** From `[[days-]hours:]minutes:seconds`. */
function elapsedMs(elapsed: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}

/** The macOS way. The tools' paths are parameters so that it can be run on Linux too. */
export async function findWithPs(
  names: readonly string[],
  ps: string = '/bin/ps',
  lsof: string = '/usr/sbin/lsof',
): Promise<RunningProcess[]> {
  const table = await outputOf(ps, ['-axww', '-o', 'pid=', '-o', 'ppid=', '-o', 'etime=', '-o', 'args=']);
  const found = table.split('\n').flatMap((line) => {
    const [pid, parentPid, elapsed = '', ...words] = line.trim().split(/\s+/);
    // ps joins arguments with spaces, and this is the one folder with a space that tools are installed in.
    const argv = words.join(' ').split(/(?<!\/Application) /);
    const name = programName(argv, names);
    if (!name) return [];
    return {
      pid: Number(pid),
      parentPid: Number(parentPid),
      name,
      argv,
      startedAt: Date.now() - elapsedMs(elapsed),
    };
  });
  if (found.length === 0) return [];
  const files = await outputOf(lsof, ['-a', '-d', 'cwd', '-Fpn', '-p', found.map(({ pid }) => pid).join()]);
  const folders = new Map(
    [...files.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].map(([, pid, folder]) => [Number(pid), folder]),
  );
  return found.map((one) => ({ ...one, cwd: folders.get(one.pid) ?? null }));
}

/** Windows does not tell a process's working folder, so none are found there. */
export async function findProcesses(names: readonly string[]): Promise<RunningProcess[]> {
  if (names.length === 0 || process.platform === 'win32') return [];
  return process.platform === 'linux' ? findOnLinux(names) : await findWithPs(names);
}

export interface GroupedProcess extends Pick<RunningProcess, 'pid' | 'parentPid' | 'startedAt'> {
  group: number;
}

function groupedOnLinux(pid: number): GroupedProcess[] {
  const fields = statFields(pid);
  return fields
    ? [{ pid, parentPid: Number(fields[1]), group: Number(fields[2]), startedAt: startOf(fields) }]
    : [];
}

function tableOfPs(): Promise<string> {
  const columns = ['pid=', 'ppid=', 'pgid=', 'etime=', 'args='].flatMap((column) => ['-o', column]);
  return outputOf('/bin/ps', ['-axwwE', ...columns]);
}

function rowsOf(table: string): (GroupedProcess & { words: string[] })[] {
  return table.split('\n').map((line) => {
    const [pid, parentPid, group, elapsed = '', ...words] = line.trim().split(/\s+/);
    const ids = { pid: Number(pid), parentPid: Number(parentPid), group: Number(group) };
    return { ...ids, startedAt: Date.now() - elapsedMs(elapsed), words };
  });
}

/** None on Windows. */
export async function allProcesses(): Promise<GroupedProcess[]> {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? allPids().flatMap(groupedOnLinux) : rowsOf(await tableOfPs());
}

/**
 * From the table of `ps -E`. macOS hides the environment of its own programs, such as zsh, so one of those counts
 * when its parent does, or when it leads the group of a process that has the mark.
 */
export function markedIn(table: string, mark: string): GroupedProcess[] {
  const rows = rowsOf(table);
  const found = new Set(rows.filter(({ words }) => words.includes(mark)));
  const groups = new Set([...found].map(({ group }) => group));
  const hidden = rows.filter(
    ({ pid, words }) => pid > 1 && !words.some((word) => /^(HOME|PATH)=/.test(word)),
  );
  for (const row of hidden) if (groups.has(row.pid)) found.add(row);
  for (const { pid } of found) for (const row of hidden) if (row.parentPid === pid) found.add(row);
  return rows
    .filter((row) => found.has(row))
    .map(({ pid, parentPid, group, startedAt }) => ({ pid, parentPid, group, startedAt }));
}

/** The processes that have `NAME=value` in their environment, which they inherit whoever their parent is by now. */
export async function findMarked(mark: string): Promise<GroupedProcess[]> {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') return markedIn(await tableOfPs(), mark);
  return allPids()
    .filter((pid) => inspect(() => readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0').includes(mark)))
    .flatMap(groupedOnLinux);
}

/** A process that has just ended is no failure. A negative `pid` names a group. */
export function killIfAlive(pid: number, signal: NodeJS.Signals): void {
  inspect(() => process.kill(pid, signal));
}

export function isAlive(pid: number): boolean {
  // Zero and below address groups of processes.
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
  // A zombie has exited, but takes signals until its parent collects it.
  return process.platform !== 'linux' || statFields(pid)?.[0] !== 'Z';
}
