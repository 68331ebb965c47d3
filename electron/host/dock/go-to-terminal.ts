// Finds the terminal that a session runs in, and puts it before the person.
import { findProcesses } from '../../../native/os/processes.ts';
import { commandLine } from '../../../native/os/shell-words.ts';
import { type TerminalProcess, terminalProcess } from '../../../native/os/terminal-process.ts';
import { type Pane, paneOf, showPane } from '../../../native/os/tmux.ts';
import { raiseWindow } from '../../../native/os/window-raising.ts';
import type { Places } from '../../agents/agent.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import type { Raised } from '../../api/methods/terminal.ts';
import { realFolder } from '../../base/paths.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { addressOf } from '../../store/segments.ts';

interface Terminal {
  running: TerminalProcess;
  pane: Pane | null;
}

/** An agent that does not name its process may be any of those in the session's folder. */
async function terminalsOf({ segment, record: { cwd } }: Pickle, places: Places): Promise<Terminal[]> {
  const agent = DESCRIPTORS[segment.agent];
  const presence = agent.presence?.(addressOf(segment, cwd), places);
  const folder = realFolder(cwd);
  const candidates = (await findProcesses(agent.programs)).filter((one) =>
    agent.presence ? one.pid === presence?.pid : one.cwd === folder,
  );
  const byTty = new Map<string, Terminal>();
  for (const { pid } of candidates) {
    const running = await terminalProcess(pid);
    if (running) byTty.set(running.tty, { running, pane: await paneOf(running, places.env) });
  }
  return [...byTty.values()];
}

/** Codex titles its pane `<thread name> | <folder name>`, after a spinner while it works. */
function isTitled({ pane }: Terminal, title: string | null | undefined): boolean {
  return Boolean(title && ` ${pane?.title ?? ''}`.includes(` ${title} | `));
}

export async function goToTerminal(pickle: Pickle, places: Places): Promise<Raised> {
  const { env, platform } = places;
  if (platform === 'win32') throw new Refusal('A session’s terminal cannot be found on Windows.');
  const all = await terminalsOf(pickle, places);
  const title = pickle.state.sighting.session?.title;
  const [terminal, another] = all.length > 1 ? all.filter((one) => isTitled(one, title)) : all;
  const agent = DESCRIPTORS[pickle.segment.agent].name;
  if (all.length === 0) throw new Refusal('This session is not open in a terminal.');
  if (!terminal || another)
    throw new Refusal(
      '{{agent}} runs in several terminals in this folder, and does not say which has this session.',
      { agent },
    );

  const { running, pane } = terminal;
  if (!pane) {
    if (await raiseWindow(running, env)) return { pane: false, window: true };
    const { tty } = running;
    throw platform === 'linux'
      ? new Refusal(
          'The session is on {{tty}}, whose window cannot be raised. That needs tmux, or X11 with xdotool.',
          { tty },
        )
      : new Refusal('The session is on {{tty}}, whose window cannot be raised.', { tty });
  }
  const client = await showPane(pane, env);
  if (!client)
    throw new Refusal('The session is in a tmux that no terminal shows. Run: {{command}}', {
      command: commandLine(['tmux', '-S', pane.socket, 'attach', '-t', pane.id]),
    });
  const showing = await terminalProcess(client.pid);
  return { pane: true, window: showing !== null && (await raiseWindow(showing, env)) };
}
