// A scratch home whose agents' hooks can be fired, in this process or through the real command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import type { LinkTarget } from '../../electron/api/model/checkpoints.ts';
import { finishedCommands, openCommands } from '../../electron/checkpoints/commands/queries.ts';
import { handleHook } from '../../electron/checkpoints/hooks/handle.ts';
import { openHookStore } from '../../electron/checkpoints/hooks/hook-store.ts';
import { DESCRIPTORS } from '../../electron/agents/registry.ts';
import { changeLink, type LinkRequest } from '../../electron/checkpoints/install/install.ts';
import { appFile } from '../../native/app-files.ts';
import { placesAt } from '../support/agent-home.ts';
import { createWorld } from '../support/world.ts';

export const PICKLE = [process.execPath, appFile('dist', 'pickle.cjs')];

export const claude = (event: string, more: object = {}) => ({
  hook_event_name: event,
  session_id: 'one',
  ...more,
});
const bash = (command: string, id: string) => ({
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id: id,
});
export const begins = (command: string, id = command) => claude('PreToolUse', bash(command, id));
export const passes = (command: string, id = command) =>
  claude('PostToolUse', { ...bash(command, id), tool_response: { stdout: 'all green' } });
export const fails = (command: string, id = command, output = 'expected 3, got 2') =>
  claude('PostToolUseFailure', { ...bash(command, id), error: `Exit code 1\n${output}` });

export async function hookWorld(options?: Parameters<typeof createWorld>[0]) {
  const world = await createWorld(options);
  const { dataFolder, project } = world;
  world.write(relative(world.home, join(project, '.git', 'HEAD')), '');
  const places = placesAt(world.home, { env: world.env });
  const db = await openHookStore(dataFolder);
  world.onCleanup(() => db.close());

  function start([program, ...args]: string[], input?: string | object) {
    const child = world.own(spawn(program, args, { env: world.env, cwd: project }));
    child.stdin.on('error', () => undefined);
    if (input !== undefined)
      child.stdin.end(typeof input === 'string' ? input : JSON.stringify({ cwd: project, ...input }));
    const done = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
      ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
    );
    return { child, done };
  }

  return {
    ...world,
    db,
    places,
    start,
    hook: (agent: string, input?: string | object) => start([...PICKLE, 'hook', agent], input).done,
    link: (agent: LinkTarget, more: Partial<LinkRequest> = {}) =>
      changeLink({ db, dataFolder, places }, { agent, project: null, ...more }),
    /** Returns the note, if one was given. */
    fire(installedFor: LinkTarget, fields: object, name?: string) {
      const payload = { cwd: project, ...fields };
      const agent = DESCRIPTORS[installedFor].hooks.callerOf?.(payload, {}) ?? installedFor;
      return handleHook({
        dataFolder,
        places,
        agent,
        installedFor,
        event: DESCRIPTORS[agent].hooks.read!(payload, name),
      });
    },
    open: () => openCommands(db, null).map(({ status, command }) => `${status}: ${command}`),
    all: () =>
      [...openCommands(db, null, 1000), ...finishedCommands(db, null, 1000)].sort((a, b) => a.id - b.id),
  };
}
