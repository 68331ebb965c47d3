/** The innermost first. */
const FOLDER_VARIABLES = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'];

/** A quoted path for a batch file. A user name that is not ASCII stays out of it, behind a variable. */
export function batchPath(path: string, env: NodeJS.ProcessEnv): string {
  const literal = (text: string): string => text.replaceAll('%', '%%');
  for (const name of FOLDER_VARIABLES) {
    const folder = env[name];
    if (folder && path.toLowerCase().startsWith(`${folder.toLowerCase()}\\`))
      return `"%${name}%${literal(path.slice(folder.length))}"`;
  }
  return `"${literal(path)}"`;
}

/** cmd.exe reads each line in the console's code page, which is not UTF-8 unless it is switched. */
export function batchFile(lines: string[]): string {
  const switched = /\P{ASCII}/u.test(lines.join()) ? ['chcp 65001 >nul'] : [];
  return ['@echo off', ...switched, ...lines, ''].join('\r\n');
}
