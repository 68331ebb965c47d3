// An agent may make or migrate its database as it starts, and die if another of its processes is doing the same.
import { statSync } from 'node:fs';

/** For each installation and home: whether its first process here has got through its start. */
const firstStarts = new Map<string, Promise<boolean>>();

/** Lets no other `start` of the program begin until one has succeeded. An update makes it a new program. */
export async function firstAlone<Result>(
  program: string,
  home: string,
  start: () => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify([program, statSync(program).ctimeMs, home]);
  for (let first; (first = firstStarts.get(key));) if (await first) return start();
  const started = start();
  const failed = (): boolean => {
    firstStarts.delete(key);
    return false;
  };
  firstStarts.set(
    key,
    started.then(() => true, failed),
  );
  return started;
}
