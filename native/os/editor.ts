// Opens a file in the person's editor. The path stays one word, whatever it holds.
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { delimiter, parse } from 'node:path';
import { causeOf, Refusal } from '../../electron/api/language.ts';
import { findProgram } from './programs.ts';

const FAMILIES: [programs: string, words: string][] = [
  ['code cursor windsurf codium code-insiders', '--goto {file}:{line}'],
  ['zed zeditor subl', '{file}:{line}'],
  [
    'idea webstorm pycharm goland clion rustrover phpstorm rubymine rider kate mate xed',
    '--line {line} {file}',
  ],
  ['bbedit gvim mvim gedit gnome-text-editor', '+{line} {file}'],
];
/** How each editor that has a window of its own takes a line, in the order that they are looked for. */
const EDITORS = new Map(
  FAMILIES.flatMap(([programs, words]) =>
    programs.split(' ').map((name) => [name, words.split(' ')] as const),
  ),
);

/** On macOS an editor's command is on the PATH only once the person has put it there. */
const MAC_FOLDERS = [
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin',
  '/Applications/Cursor.app/Contents/Resources/app/bin',
  '/Applications/Sublime Text.app/Contents/SharedSupport/bin',
];

function wordsOf(command: string): string[] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function commandFor(setting: string, env: NodeJS.ProcessEnv): string[] {
  const PATH = [env.PATH ?? env.Path, ...(process.platform === 'darwin' ? MAC_FOLDERS : [])].join(delimiter);
  const find = (name: string): string | undefined => findProgram(name, { PATH });
  // A whole path may have spaces in it and no quotes.
  const [chosen, ...words] = find(setting) ? [setting] : wordsOf(setting);
  // These two often name an editor that needs a terminal.
  const usual = [env.VISUAL, env.EDITOR].flatMap((command = '') => wordsOf(command).slice(0, 1));
  const name =
    chosen ?? [...usual, ...EDITORS.keys()].find((one) => EDITORS.has(parse(one).name) && find(one));
  if (name === undefined) {
    // Never the file's own app, which for a script would run it.
    if (process.platform === 'darwin') return ['/usr/bin/open', '-t', '{file}'];
    throw new Refusal('No editor was found. Name yours in Settings.');
  }
  const program = find(name);
  if (!program) throw new Refusal('The editor “{{name}}” was not found. Name yours in Settings.', { name });
  const placesFile = words.some((word) => word.includes('{file}'));
  return [program, ...words, ...(placesFile ? [] : (EDITORS.get(parse(name).name) ?? ['{file}']))];
}

/**
 * What to spawn. A batch file, such as `code.cmd`, needs cmd.exe. That expands a variable only once, and takes what is
 * quoted in it as it is. No file on Windows has a quote in its name.
 */
export function editorLaunch(
  [program = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): [string, string[], SpawnOptions] {
  if (platform !== 'win32' || !/\.(cmd|bat)$/i.test(program)) return [program, args, { env, detached: true }];
  const PICKLE_HUD_EDITOR = [program, ...args].map((word) => `"${word}"`).join(' ');
  // Detached, it would show a console. What it starts outlives us either way.
  const options = { env: { ...env, PICKLE_HUD_EDITOR }, windowsHide: true };
  return [env.ComSpec ?? 'cmd.exe', ['/d', '/v:off', '/c', '%PICKLE_HUD_EDITOR%'], options];
}

/** `file` is absolute, so it cannot pass for an option. An empty `setting` chooses among the installed editors. */
export async function openInEditor(
  file: string,
  line: number,
  setting: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal('There is no file at {{file}}.', { file });
  const words = commandFor(setting, env).map((word) =>
    word.replace(/\{file\}|\{line\}/g, (place) => (place === '{file}' ? file : String(line))),
  );
  const [program, args, options] = editorLaunch(words, env);
  try {
    const child = spawn(program, args, { ...options, stdio: 'ignore' });
    child.unref();
    await once(child, 'spawn');
  } catch (error) {
    throw new Refusal('{{file}} could not be opened: {{cause}}', { file, cause: causeOf(error) });
  }
}
