// `pickle mcp`: the task tools on stdio.
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { dataFolder, makePrivateFolder } from '../../../native/os/data-folder.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { TEAM_TOOLS } from '../../checkpoints/tasks/team-tools.ts';
import { TASK_TOOLS } from '../../checkpoints/tasks/tools.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { isWithin, realFolder } from '../../base/paths.ts';
import { type Database, openDatabase } from '../../store/database.ts';

const LOCK_WAIT_MS = 30_000;
const ROOTS_WAIT_MS = 3000;
const MAX_NAME_CHARS = 80;

const project = z
  .string()
  .refine(isAbsolute, 'Expected an absolute path')
  .optional()
  .describe('Absolute path of the project folder. Always pass it');

/** An editor may start its servers anywhere, and name the open project as a root. */
async function workingFolder({ server }: McpServer): Promise<string> {
  const cwd = process.cwd();
  if (!server.getClientCapabilities()?.roots) return cwd;
  const { roots } = await server
    .listRoots(undefined, { timeout: ROOTS_WAIT_MS })
    .catch(() => ({ roots: [] }));
  const folders = roots.map(({ uri }) => realFolder(fileURLToPath(uri)));
  return folders.some((folder) => isWithin(folder, cwd)) ? cwd : (folders[0] ?? cwd);
}

function openStore(): Database {
  makePrivateFolder(dataFolder());
  return openDatabase(dataFolder(), LOCK_WAIT_MS);
}

/** The process ends when the client closes stdin and the last call is answered. */
export async function serveMcp(full: boolean): Promise<void> {
  const mcp = new McpServer({ name: 'pickle', version: manifest.version });
  const connection = randomUUID();
  const start = workspaceOf(process.cwd());
  const isInProject = start !== realFolder(homedir()) && start !== dirname(start);
  // Opened at the first call, so that a damaged store is an answer and not a server that will not start.
  let db: Database | undefined;
  process.on('exit', () => db?.close());

  for (const { name, description, input, readOnly, run } of full
    ? [...TASK_TOOLS, ...TEAM_TOOLS]
    : TASK_TOOLS) {
    const inputSchema = isInProject ? input : input.extend({ project });
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    mcp.registerTool(name, { description, inputSchema, annotations }, async ({ project: named, ...rest }) => {
      const context = {
        cwd: typeof named === 'string' ? named : await workingFolder(mcp),
        env: process.env,
        agent: mcp.server.getClientVersion()?.name.slice(0, MAX_NAME_CHARS) ?? null,
        nativeId: connection,
      };
      return { content: [{ type: 'text', text: await run((db ??= openStore()), context, rest) }] };
    });
  }
  await mcp.connect(new StdioServerTransport());
}
