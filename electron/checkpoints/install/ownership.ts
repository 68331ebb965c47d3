// Tells our entries from the person's, which are never changed or removed.
import { basename } from 'node:path';
import { launcherIn } from '../../../native/os/launcher.ts';
import { asObject, asString, type JsonObject } from '../../base/json.ts';

/** The file is sound, but something of the person's is where our entry goes. */
export class PlaceTaken extends Error {}

/** OpenCode has a server's program and arguments in one list. */
function argvOf({ command, args = [] }: JsonObject): unknown[] {
  return [command, args].flat();
}

/** It runs the launcher of this data folder, or of the one that it names. */
export function isOurServer(present: unknown, ours: JsonObject): boolean {
  const server = asObject(present);
  const [program] = argvOf(server);
  const dataFolder = asString(asObject(server.env ?? server.environment).PICKLE_HOME);
  return program === argvOf(ours)[0] || (dataFolder !== undefined && program === launcherIn(dataFolder));
}

/** What the MCP server under our name should be. Of ours, only the launcher and the data folder are set anew. */
export function wantedServer(present: unknown, ours: JsonObject): JsonObject {
  if (present === undefined) return ours;
  const server = asObject(present);
  const [program, ...args] = argvOf(server);
  const isServing = args.includes('mcp');
  if (!isOurServer(server, ours)) {
    if (isServing && basename(String(program)) === 'pickle') return server;
    throw new PlaceTaken();
  }
  const [launcher, ...ourArgs] = argvOf(ours);
  const kept = isServing ? args : ourArgs;
  const call = 'args' in ours ? { command: launcher, args: kept } : { command: [launcher, ...kept] };
  const env = 'env' in ours ? 'env' : 'environment';
  return { ...ours, ...server, ...call, [env]: { ...asObject(server[env]), ...asObject(ours[env]) } };
}
