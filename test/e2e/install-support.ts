// Using a copy of the app that is not the checkout's.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import type { World } from '../support/world.ts';

export const run = promisify(execFile);

export function commandAt(file: string, { env, project }: World) {
  return async (...args: string[]) =>
    JSON.parse((await run(file, [...args, '--json'], { env, cwd: project })).stdout);
}

export async function hostPid({ dataFolder }: World) {
  const host = await connectToHost(dataFolder);
  const info = await host?.call('hostInfo', {});
  host?.close();
  return info?.pid;
}

/** Ends an app that detached itself from the command that started it. */
export async function quitHost(world: World) {
  const pid = await hostPid(world);
  if (!pid) return;
  process.kill(pid);
  const state = () => run('ps', ['-o', 'stat=', '-p', String(pid)]).catch(() => ({ stdout: '' }));
  await expect.poll(async () => (await state()).stdout).toMatch(/^(Z|$)/);
}

/** Runs a turn with a tool call, and returns the Pickle's id. */
export async function runPickle(pickle: ReturnType<typeof commandAt>, agent = 'pi') {
  const { id } = await pickle('new', '--agent', agent, 'Count the jars\nRUN echo $((6 * 7))');
  expect(await pickle('wait', id)).toMatchObject({ agent, status: 'completed' });
  expect(await pickle('show', id)).toMatchObject({
    messages: [{ role: 'user' }, { text: 'Done: Count the jars' }],
    actions: [{ outcome: 'ok' }],
  });
  return id as string;
}
