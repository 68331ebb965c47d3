import { type Environment, outputOf, type TerminalProcess } from './terminal-process.ts';

export interface Pane {
  socket: string;
  id: string;
  /** A window may be linked into several. */
  sessions: string[];
  title: string;
}

export interface TmuxClient {
  pid: number;
  tty: string;
  session: string;
  activeAt: number;
}

/** The server that the process was started under. */
export function socketOf({ variables }: TerminalProcess): string | undefined {
  return variables.TMUX?.replace(/,\d+,\d+$/, '');
}

/** The words of each line. Null if the server does not answer. */
async function tmux(socket: string, args: string[], env: Environment): Promise<string[][] | null> {
  const output = await outputOf(['tmux', '-u', '-S', socket, ...args], env);
  return output === null ? null : (output.match(/.+/g) ?? []).map((line) => line.split(' '));
}

/** By descent and not by TMUX_PANE, which an editor that was started from a pane hands to its own terminals. */
export async function paneOf(running: TerminalProcess, env: Environment): Promise<Pane | null> {
  const socket = socketOf(running);
  if (!socket) return null;
  const format = '#{pane_pid} #{session_id} #{pane_id} #{pane_title}';
  const panes = (await tmux(socket, ['list-panes', '-a', '-F', format], env)) ?? [];
  const own = panes.filter(([pid]) => running.lineage.includes(Number(pid)));
  const [, , id, ...title] = own[0] ?? [];
  return id ? { socket, id, sessions: own.map(([, session = '']) => session), title: title.join(' ') } : null;
}

/** One that shows the pane's session if there is one, and of those the last that was used. */
export function clientFor({ sessions }: Pane, clients: TmuxClient[]): TmuxClient | undefined {
  const latestFirst = clients.toSorted((a, b) => b.activeAt - a.activeAt);
  return latestFirst.find(({ session }) => sessions.includes(session)) ?? latestFirst[0];
}

/** Selects the pane, and returns the client that now shows it, if any is attached. */
export async function showPane(pane: Pane, env: Environment): Promise<TmuxClient | undefined> {
  const { socket, id, sessions } = pane;
  const format = '#{client_pid} #{session_id} #{client_activity} #{client_tty}';
  const lines = (await tmux(socket, ['list-clients', '-F', format], env)) ?? [];
  const clients = lines.flatMap(([pid, session = '', activeAt, tty]) =>
    tty ? { pid: Number(pid), session, activeAt: Number(activeAt), tty } : [],
  );
  const client = clientFor(pane, clients);
  const target = `${sessions.find((session) => session === client?.session) ?? sessions[0]}:.${id}`;
  const select = ['select-window', '-t', target, ';', 'select-pane', '-t', target];
  const turn = client ? [';', 'switch-client', '-c', client.tty, '-t', target] : [];
  return (await tmux(socket, [...select, ...turn], env)) ? client : undefined;
}
