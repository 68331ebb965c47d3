// What installed hooks and the MCP server do, inside a driven Pi and with no process of their own.
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import * as z from 'zod';
import { dataFolder } from '../../native/os/data-folder.ts';
import { DRIVEN_MARK, NOTE_SECTION, readPiEvent } from '../agents/pi/hooks.ts';
import { placesOfThisProcess } from '../agents/places.ts';
import { handleHook } from '../checkpoints/hooks/handle.ts';
import { openHookStore } from '../checkpoints/hooks/hook-store.ts';
import { logProblem } from '../checkpoints/hooks/problems.ts';
import { TASK_TOOLS } from '../checkpoints/tasks/tools.ts';

const TOOL_LOCK_WAIT_MS = 5_000;

async function fire(
  name: string,
  { cwd, sessionManager }: ExtensionContext,
  more?: object,
): Promise<string | null> {
  const folder = dataFolder();
  try {
    const address = {
      cwd,
      sessionId: sessionManager.getSessionId(),
      transcript: sessionManager.getSessionFile(),
    };
    const event = readPiEvent({ ...more, ...address }, name);
    const places = placesOfThisProcess();
    return await handleHook({
      dataFolder: folder,
      places,
      agent: 'pi',
      installedFor: 'pi',
      event,
      pid: process.pid,
    });
  } catch (error) {
    logProblem(folder, 'pi', error);
    return null;
  }
}

function offerTaskTools(pi: ExtensionAPI): void {
  for (const { name, description, input, run } of TASK_TOOLS) {
    const { $schema, ...parameters } = z.toJSONSchema(input, { io: 'input' });
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      async execute(_callId, args, _signal, _onUpdate, { cwd, sessionManager }) {
        const db = await openHookStore(dataFolder());
        try {
          db.pragma(`busy_timeout = ${TOOL_LOCK_WAIT_MS}`);
          const context = { cwd, env: process.env, agent: 'pi', nativeId: sessionManager.getSessionId() };
          return { content: [{ type: 'text', text: await run(db, context, args) }], details: undefined };
        } finally {
          db.close();
        }
      },
    });
  }
}

export function keepCheckpoints(pi: ExtensionAPI): void {
  offerTaskTools(pi);
  Object.assign(globalThis, { [DRIVEN_MARK]: true });
  let note: Promise<string | null> | undefined;
  let saving: Promise<unknown> = Promise.resolve();

  // The same note on every run keeps the provider's cache of the system prompt.
  pi.on('before_agent_start', async ({ type, systemPromptOptions }, context) => {
    const text = await (note ??= fire(type, context));
    if (text) systemPromptOptions.sections[NOTE_SECTION] = text;
  });
  pi.on('tool_call', async (event, context) => {
    if (event.toolName === 'bash') await fire(event.type, context, event);
  });
  pi.on('tool_result', async (event, context) => {
    if (event.toolName === 'bash') await fire(event.type, context, event);
  });

  // Pi's file keeps what a compaction sums up, so neither a compaction nor a turn has to wait for its snapshot.
  const save = ({ type }: { type: string }, context: ExtensionContext): void => {
    saving = Promise.all([saving, fire(type, context)]).then(() => undefined);
  };
  pi.on('session_before_compact', save);
  pi.on('agent_settled', save);
  pi.on('session_compact', () => {
    note = undefined;
  });
  pi.on('session_shutdown', async () => {
    await saving;
  });
}
