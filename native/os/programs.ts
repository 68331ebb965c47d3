import { dirname, isAbsolute } from 'node:path';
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
