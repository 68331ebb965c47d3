import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import which from 'which';

/** The whole path of a program on the PATH of `env`. One that only the working folder supplies does not count. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const path = env.PATH ?? env.Path ?? '';
  const found = which.sync(name, { path, pathExt: '.exe;.cmd', all: true, nothrow: true });
  // On Windows, `which` looks in the working folder first.
  return found?.find(
    (file) => isAbsolute(file) && (process.platform !== 'win32' || path.includes(dirname(file))),
  );
}

/** The last line of what npm installs on Windows: a program, or Node and a script. */
const NPM_SHIM = /(?<byNode>"%_prog%" [^"\r\n]*)?"%dp0%\\(?<path>[^"]+)" +%\*\s*$/;

/** What to spawn for a program. Node runs a batch file only through a shell, which would read the arguments. */
export function spawnable(program: string, args: string[], env: NodeJS.ProcessEnv): [string, string[]] {
  const { byNode, path } =
    (/\.cmd$/i.test(program) && NPM_SHIM.exec(readFileSync(program, 'utf8'))?.groups) || {};
  if (!path) return [program, args];
  const target = join(dirname(program), ...path.split('\\'));
  return byNode ? [findProgram('node', env) ?? 'node', [target, ...args]] : [target, args];
}
