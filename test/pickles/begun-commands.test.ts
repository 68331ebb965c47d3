import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProcesses } from '../../native/os/processes.ts';
import { createWorld } from '../support/world.ts';

const SLOW_COMMAND = `
  import { appendFileSync } from 'node:fs';
  export default (pi) => pi.registerCommand('deploy', {
    handler: () => new Promise(() => appendFileSync('log.txt', 'ran\\n')),
  });`;

test.for([
  { victim: 'host', text: '!echo ran >> log.txt; sleep 5' },
  { victim: 'Pi', text: '!echo ran >> log.txt; sleep 5' },
  { victim: 'Pi', text: '/deploy now' },
])('$text does not run again when $victim is killed during it', async ({ victim, text }) => {
  const world = await createWorld();
  world.write('.pi/agent/extensions/deploy.js', SLOW_COMMAND);
  const host = await world.serve();
  const log = `${world.project}/log.txt`;
  const { id } = await world.json('new', text, '--cwd', world.project);
  await world.json('send', id, 'behind it', '--follow-up');
  await expect.poll(() => existsSync(log)).toBe(true);
  if (victim === 'host') {
    host.kill('SIGKILL');
    await once(host, 'exit');
    await world.serve();
  } else {
    const pis = await findProcesses(['pi-rpc']);
    process.kill(pis.find(({ parentPid }) => parentPid === host.pid)!.pid, 'SIGKILL');
  }

  await world.json('wait', id);
  expect(await world.json('show', id)).toMatchObject({
    actions: [{ command: text.replace(/^!/, ''), outcome: 'interrupted' }],
    queue: [{ text: 'behind it' }],
    queuePaused: true,
  });
  await world.json('queue', id, '--resume');
  expect(await world.json('wait', id)).toMatchObject({ status: 'completed' });
  expect(readFileSync(log, 'utf8')).toBe('ran\n');
});
