import { describe, expect, test } from 'vitest';
import type { Presence } from '../../electron/agents/agent.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import type { Catalog } from '../../electron/sessions/catalog.ts';
import { ProcessProbe } from '../../electron/sessions/status/process-probe.ts';
import { RECENT_WRITE_MS, statusOf } from '../../electron/sessions/status/status.ts';
import { standIn } from '../native/stand-in.ts';
import { agentHome } from '../support/agent-home.ts';
import { append, HOUR, observedPi, openCatalog, prompt, reply, turn, writeSession } from './history.ts';

test.each([
  ['open', 'working', HOUR, 'running'],
  ['open', 'waiting', HOUR, 'waiting'],
  ['waiting', 'working', HOUR, 'waiting'],
  ['open', 'gone', 0, 'interrupted'],
  ['waiting', 'gone', 0, 'interrupted'],
  ['open', 'unknown', RECENT_WRITE_MS - 1, 'running'],
  ['open', 'unknown', RECENT_WRITE_MS, 'interrupted'],
  ['open', 'unknown', -HOUR, 'interrupted'],
  ['completed', 'working', 0, 'completed'],
  ['limited', 'gone', HOUR, 'limited'],
  ['empty', 'working', 0, 'idle'],
] as const)(
  'ending %s with its process %s, written %i ms ago, is %s',
  (ending, processState, age, status) => {
    expect(statusOf({ ending, processState, writtenAt: 0 }, age)).toBe(status);
  },
);

const statusIn = async (catalog: Catalog, id = 'one') => (await catalog.find(id)).status;

function openSession(at = Date.now()) {
  const places = agentHome();
  return { places, file: writeSession(places, 'one', [prompt('go')], { cwd: places.home, at }) };
}

describe('an open session', () => {
  test.each(['pi', 'pi-rpc'])('runs while %s is in its folder, and not a moment longer', async (title) => {
    const { places, file } = openSession();
    const runner = await standIn(places.home, { title });
    append(file, [prompt('on')]);
    const catalog = openCatalog(places);
    expect(await statusIn(catalog)).toBe('running');
    append(file, [prompt('last words')]);
    await runner.kill();
    expect(await statusIn(catalog)).toBe('interrupted');
    expect(await statusIn(openCatalog(places))).toBe('interrupted');
  });

  test('is not revived by a process that started long after its last write', async () => {
    const { places } = openSession(Date.now() - HOUR);
    await standIn(places.home, { title: 'pi' });
    expect(await statusIn(openCatalog(places))).toBe('interrupted');
  });

  test('owes nothing to a process in another folder', async () => {
    const elsewhere = await standIn(agentHome().home, { title: 'pi' });
    const catalog = openCatalog(openSession().places);
    await statusIn(catalog);
    await elsewhere.kill();
    expect(await statusIn(catalog)).toBe('running');
  });

  test('is not running for having been copied, but is once it is seen to grow', async () => {
    const places = agentHome();
    const file = writeSession(places, 'one', [prompt('go')], { modifiedAt: Date.now() });
    expect(await statusIn(openCatalog(places))).toBe('interrupted');
    append(file, [prompt('replayed')], Date.now() - HOUR);
    expect(await statusIn(openCatalog(places))).toBe('running');
  });

  test("follows the process that the agent's own files name, whatever else is in the folder", async () => {
    const { places } = openSession();
    await standIn(places.home, { title: 'pi' });
    const runner = await standIn('/', { title: 'unlisted' });
    const presence: Presence = { pid: runner.pid, waiting: false };
    const catalog = openCatalog(places, [{ ...pi, presence: () => presence }]);
    expect(await statusIn(catalog)).toBe('running');
    presence.waiting = true;
    expect(await statusIn(catalog)).toBe('waiting');
    await runner.kill();
    expect(await statusIn(catalog)).toBe('interrupted');
  });

  test('runs when it grows although the named process is not on this system', async () => {
    const { places, file } = openSession(Date.now() - 1000);
    const catalog = openCatalog(places, [{ ...pi, presence: () => ({ pid: 2 ** 30, waiting: false }) }]);
    expect(await statusIn(catalog)).toBe('interrupted');
    append(file, [prompt('from a container')]);
    expect(await statusIn(catalog)).toBe('running');
  });

  test('is not completed while a subagent works in the background', async () => {
    const places = agentHome();
    writeSession(places, 'main', turn('x'));
    const scout = writeSession(places, 'main+scout', [prompt('x')], { at: Date.now() });
    writeSession(places, 'main+abandoned', [prompt('x')]);
    const status = async () => (await openCatalog(places, [observedPi().agent]).list())[0]?.status;
    expect(await status()).toBe('running');
    append(scout, [reply('Done.')]);
    expect(await status()).toBe('completed');
  });

  test('keeps running when its subagent has just finished', async () => {
    const { places } = openSession(Date.now() - HOUR);
    writeSession(places, 'one+scout', turn('look'), { at: Date.now() });
    const { summary, subagents } = await openCatalog(places, [observedPi().agent]).read('one');
    expect([summary.status, subagents[0]?.status]).toEqual(['running', 'completed']);
  });
});

test('a probe follows a Pi in a terminal and ignores the ones that we drive', async () => {
  const { places, file } = openSession();
  await standIn(places.home, { title: 'pi-rpc' });
  const terminal = await standIn(places.home, { title: 'pi' });
  const probe = new ProcessProbe(pi, places);
  const session = { nativeId: 'one', file, cwd: places.home, ending: 'open', writtenAt: Date.now() } as const;
  expect(await probe.status(session)).toBe('running');
  await terminal.kill();
  expect(await probe.status(session)).toBe('interrupted');
});
