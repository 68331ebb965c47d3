// Where Claude Code keeps its files.
import { basename, join } from 'node:path';
import type { JsonObject } from '../../base/json.ts';
import { filesIn } from '../kit/files/discovery.ts';
import { sideObject } from '../kit/files/side-files.ts';
import type { Places } from '../places.ts';

/** The first is where it writes. A few 1.0 releases kept their files under the XDG folder. */
export function claudeFolders({ env, home }: Places): [string, ...string[]] {
  if (env.CLAUDE_CONFIG_DIR) return [env.CLAUDE_CONFIG_DIR];
  return [join(home, '.claude'), join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude')];
}

export function roots(places: Places): string[] {
  return claudeFolders(places).map((folder) => join(folder, 'projects'));
}

/** The processes that have said that they run a session. A killed one leaves its file behind. */
export function registrationsOf(
  nativeId: string,
  places: Places,
): { pid: number; file: string; state: JsonObject }[] {
  return claudeFolders(places)
    .flatMap((folder) => filesIn(join(folder, 'sessions'), '.json'))
    .filter((file) => /^[1-9]\d*\.json$/.test(basename(file)))
    .map((file) => ({ pid: Number(basename(file, '.json')), file, state: sideObject(file) }))
    .filter(({ state }) => state.sessionId === nativeId);
}
