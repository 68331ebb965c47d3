// Brings a terminal's window to the front. `raisingCommands` decides how, and the rest only looks and runs.
import { type Environment, outputOf, type TerminalProcess } from './terminal-process.ts';

export interface WindowClues {
  platform: string;
  tty: string;
  /** Of the process in the terminal. */
  variables: Environment;
  /** The X11 windows of its nearest ancestor that has any. */
  windows: { all: string[]; visible: string[] };
}

/** The body of an AppleScript that selects the tab on `wanted`, by the application's bundle id. */
const TAB_SCRIPTS = new Map([
  [
    'com.apple.Terminal',
    `repeat with w in windows
      repeat with t in tabs of w
        if tty of t is wanted then
          set selected of t to true
          set miniaturized of w to false
          set index of w to 1
          activate
          return
        end if
      end repeat
    end repeat`,
  ],
  [
    'com.googlecode.iterm2',
    `repeat with w in windows
      repeat with t in tabs of w
        repeat with s in sessions of t
          if tty of s is wanted then
            select w
            select t
            select s
            activate
            return
          end if
        end repeat
      end repeat
    end repeat`,
  ],
]);

/** To be tried in order. None where the window cannot be told, or the system lets nobody raise it. */
export function raisingCommands({ platform, tty, variables, windows }: WindowClues): string[][] {
  if (platform === 'darwin') {
    const app = variables.__CFBundleIdentifier;
    if (!app) return [];
    const body = TAB_SCRIPTS.get(app);
    const script = `on run {wanted}\ntell application id "${app}"\n${body}\nend tell\nerror "No such tab."\nend run`;
    return [...(body ? [['/usr/bin/osascript', '-e', script, tty]] : []), ['/usr/bin/open', '-b', app]];
  }
  // WINDOWID is inherited, so it may be the window of a terminal that only started this one.
  const named = windows.all.find((id) => id === variables.WINDOWID);
  const id = named ?? (windows.visible.length === 1 ? windows.visible[0] : undefined);
  return platform === 'linux' && id ? [['xdotool', 'windowactivate', id]] : [];
}

async function x11Windows(lineage: number[], env: Environment): Promise<WindowClues['windows']> {
  const search = async (...terms: string[]): Promise<string[]> =>
    (await outputOf(['xdotool', 'search', ...terms], env))?.match(/\d+/g) ?? [];
  for (const pid of env.DISPLAY ? lineage.map(String) : []) {
    const all = await search('--pid', pid);
    if (all.length > 0) return { all, visible: await search('--onlyvisible', '--pid', pid) };
  }
  return { all: [], visible: [] };
}

/** False if it could not be done. */
export async function raiseWindow(
  { tty, variables, lineage }: TerminalProcess,
  env: Environment,
): Promise<boolean> {
  const { platform } = process;
  const windows = await x11Windows(platform === 'linux' ? lineage : [], env);
  for (const command of raisingCommands({ platform, tty, variables, windows }))
    if ((await outputOf(command, env)) !== null) return true;
  return false;
}
