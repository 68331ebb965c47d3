import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Agent } from '../../electron/agents/agent.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import { Refusal, say } from '../../electron/api/language.ts';
import { actionsOf, sessionId } from '../../electron/agents/kit/describe.ts';
import { FULL_OUTPUT_BYTES } from '../../electron/agents/kit/files/jsonl-tail.ts';
import { agentHome } from '../support/agent-home.ts';
import {
  append,
  call,
  HOUR,
  names,
  observedPi,
  openCatalog,
  prompt,
  result,
  turn,
  writeSession,
} from './history.ts';

const hoursAgo = (hours: number) => Date.now() - hours * HOUR;

describe('list', () => {
  test('describes a session', async () => {
    const places = agentHome();
    const at = Date.parse('2025-03-01T10:00:00Z');
    const messages = [
      prompt('Fix the cart\nplease'),
      call('bash', { command: 'ls' }),
      result('a'),
      ...turn('More'),
    ];
    const file = writeSession(places, 'one', messages, { at });
    expect(await openCatalog(places).list()).toEqual([
      {
        id: sessionId('pi', 'one'),
        agent: 'pi',
        nativeId: 'one',
        title: 'Fix the cart',
        cwd: '/work/shop',
        file,
        updatedAt: '2025-03-01T10:00:00.000Z',
        actionCount: 1,
        status: 'completed',
        model: null,
        limitResetsAt: null,
        parentId: null,
      },
    ]);
  });

  test('orders by the last record, even when copying has renewed the files', async () => {
    const places = agentHome();
    for (let age = 1; age <= 12; age++)
      writeSession(places, `s${age}`, turn('x'), {
        at: hoursAgo(age),
        modifiedAt: Date.now() - 60_000 + age * 3000,
      });
    expect(names(await openCatalog(places).list({ limit: 2 }))).toEqual(['s1', 's2']);
  });

  test('reads few files for a first page, and none for a second', async () => {
    const places = agentHome();
    for (let age = 1; age <= 60; age++) writeSession(places, `s${age}`, turn('x'), { at: hoursAgo(age) });
    const { agent, opened } = observedPi();
    expect(names(await openCatalog(places, [agent]).list({ limit: 3 }))).toEqual(['s1', 's2', 's3']);
    expect(opened.splice(0).length).toBeLessThan(8);
    expect(names(await openCatalog(places, [agent]).list({ limit: 3 }))).toEqual(['s1', 's2', 's3']);
    expect(opened).toEqual([]);
  });

  test('leaves the text of a page to the next search, which finds what was added and not what was removed', async () => {
    const places = agentHome();
    writeSession(places, 'one', turn('walrus'), { at: hoursAgo(2) });
    const { agent, opened } = observedPi();
    const catalog = openCatalog(places, [agent]);
    expect(names(await catalog.search('walrus'))).toEqual(['one']);
    writeSession(places, 'one', turn('a narwhal'), { at: hoursAgo(1) });
    writeSession(places, 'two', turn('another narwhal'), { at: hoursAgo(3) });
    expect(await catalog.list({ limit: 5 })).toMatchObject([{ title: 'a narwhal' }, { nativeId: 'two' }]);
    expect(await catalog.searchIndexed('narwhal')).toEqual([]);

    opened.length = 0;
    await catalog.find('two');
    await catalog.read('one');
    expect(opened).toHaveLength(1);
    expect(names(await catalog.search('narwhal')).sort()).toEqual(['one', 'two']);
    expect(await catalog.search('walrus')).toEqual([]);
  });

  test('filters by agent, project and status before the limit', async () => {
    const places = agentHome();
    writeSession(places, 'neighbour', turn('x'), { cwd: '/p/spec-rl', at: hoursAgo(1) });
    writeSession(places, 'inside', turn('x'), { cwd: '/p/spec/rl', at: hoursAgo(2) });
    writeSession(places, 'killed', [prompt('x')], { cwd: '/p/spec', at: hoursAgo(3) });
    const catalog = openCatalog(places);
    expect(names(await catalog.list({ status: 'interrupted', limit: 1 }))).toEqual(['killed']);
    expect(names(await catalog.list({ project: '/p/spec/' }))).toEqual(['inside', 'killed']);
    expect(await catalog.list({ agent: 'codex' })).toEqual([]);
    expect(await catalog.list({ limit: 0 })).toEqual([]);
  });

  test('finds a project through a link to it', async () => {
    const places = agentHome({ 'real/.keep': '' });
    symlinkSync(join(places.home, 'real'), join(places.home, 'link'));
    writeSession(places, 'one', turn('x'), { cwd: join(places.home, 'real') });
    expect(await openCatalog(places).list({ project: join(places.home, 'link') })).toHaveLength(1);
  });

  test('finds a project however its letters are composed', async () => {
    const places = agentHome();
    const spellings = ['/p/가게', '/p/가게'.normalize('NFD')];
    for (const [at, cwd] of spellings.entries()) writeSession(places, `s${at}`, turn('x'), { cwd });
    const catalog = openCatalog(places);
    for (const project of spellings) expect(await catalog.list({ project })).toHaveLength(2);
  });

  test('follows growth and deletion', async () => {
    const places = agentHome();
    const older = writeSession(places, 'older', turn('x'), { at: hoursAgo(2) });
    const newer = writeSession(places, 'newer', turn('x'));
    const catalog = openCatalog(places);
    await catalog.list();
    append(older, turn('y'));
    expect(names(await catalog.list())).toEqual(['older', 'newer']);
    rmSync(newer);
    expect(names(await catalog.list())).toEqual(['older']);
  });

  test('shows a copied session once, from the copy that got further', async () => {
    const places = agentHome();
    writeSession(places, 'one', turn('x'), { folder: 'backup' });
    const file = writeSession(places, 'one', [...turn('x'), ...turn('y')]);
    expect(await openCatalog(places).list()).toMatchObject([{ file }]);
  });

  test("looks for Aider's history in the folders of other sessions", async () => {
    const places = agentHome();
    const project = { ...places, home: join(places.home, 'project') };
    writeSession(places, 'one', turn('x'), { cwd: project.home });
    writeSession(project, 'in-project', turn('x'));
    const aider: Agent = {
      ...pi,
      id: 'aider',
      discover: ({ projects }) =>
        projects
          .flatMap((home) => pi.discover({ ...places, home }))
          .map((one) => ({ ...one, agent: 'aider' })),
    };
    expect(names(await openCatalog(places, [pi, aider]).list({ agent: 'aider' }))).toEqual(['in-project']);
  });
});

describe('subagents', () => {
  test('are under their parent, and listed only when it is gone', async () => {
    const places = agentHome();
    for (const id of ['main', 'main+scout', 'lost+orphan']) writeSession(places, id, turn(id));
    const catalog = openCatalog(places, [observedPi().agent]);
    const { summary, subagents } = await catalog.read('main');
    expect(subagents).toMatchObject([{ nativeId: 'main+scout', parentId: summary.id }]);
    expect((await catalog.read(subagents[0]!.id)).summary.title).toBe('main+scout');
    expect(names(await catalog.list()).sort()).toEqual(['lost+orphan', 'main']);
    expect(await catalog.search('orphan')).toMatchObject([{ nativeId: 'lost+orphan', parentId: null }]);
    expect((await catalog.find('mai')).nativeId).toBe('main');
  });

  test('are not taken for orphans while their parent has yet to be read', async () => {
    const places = agentHome();
    writeSession(places, 'main+scout', turn('x'), { at: hoursAgo(1) });
    for (let age = 2; age < 20; age++) writeSession(places, `s${age}`, turn('x'), { at: hoursAgo(age) });
    writeSession(places, 'main', turn('x'), { at: hoursAgo(30) });
    expect(names(await openCatalog(places, [observedPi().agent]).list({ limit: 1 }))).toEqual(['s2']);
  });

  test.each([true, false])("add their edits to their parent's (subagents: %s)", async (subagents) => {
    const places = agentHome();
    const edit = (path: string) => [call('edit', { path }), result('')];
    writeSession(places, 'main', [prompt('x'), ...edit('/a'), ...edit('/b')]);
    writeSession(places, 'main+scout', [prompt('x'), ...edit('/b'), ...edit('/c')]);
    const catalog = openCatalog(places, [observedPi().agent]);
    expect((await catalog.read('main', { subagents })).filesChanged).toEqual(['/a', '/b', '/c']);
  });
});

test('record kinds that no reader understood are summed by agent', async () => {
  const places = agentHome();
  for (const id of ['one', 'two']) writeSession(places, id, turn('x'));
  const unknownKinds = { hologram: 2, constructor: 1 };
  const open: Agent['open'] = (source) => ({
    read: async () => ({ ...(await pi.open(source, places).read())!, unknownKinds }),
  });
  await openCatalog(places, [{ ...pi, open }]).list();
  expect(await openCatalog(places).unknownKinds()).toEqual({ pi: { hologram: 4, constructor: 2 } });
});

describe('find', () => {
  test('takes either id or a unique prefix, and names the sessions of an ambiguous one', async () => {
    const places = agentHome();
    for (const id of ['task', 'task-one', 'task-two']) writeSession(places, id, turn('x'));
    const id = sessionId('pi', 'task-one');
    const catalog = openCatalog(places);
    for (const given of [id.slice(0, 6), id, 'task-one', 'task-o'])
      expect((await catalog.find(given)).id).toBe(id);
    expect((await catalog.find('task')).nativeId).toBe('task');
    await expect(catalog.find('task-')).rejects.toThrow(new RegExp(`task- could mean 2 sessions.*${id}`));
    await expect(catalog.find('nope')).rejects.toThrow('No session has the id nope.');
    await expect(catalog.find('')).rejects.toThrow(Refusal);
  });

  test('reads only the named file when there is no index', async () => {
    const places = agentHome();
    const [file] = ['wanted', 'other'].map((id) => writeSession(places, id, turn('x')));
    const { agent, opened } = observedPi();
    await openCatalog(places, [agent]).find('wanted');
    expect(opened).toEqual([file]);
  });
});

describe('read', () => {
  test('gives whole outputs, and interrupts the actions that nobody runs', async () => {
    const places = agentHome();
    const output = 'line\n'.repeat(5000);
    const run = call('bash', { command: 'make' });
    writeSession(places, 'one', [prompt('x'), run, result(output), run]);
    const { transcript } = await openCatalog(places).read('one');
    expect(actionsOf(transcript.rows)).toMatchObject([{ outcome: 'ok', output }, { outcome: 'interrupted' }]);
  });

  test('keeps only the ends of the early outputs of a huge file', async () => {
    const places = agentHome();
    const output = `first ${'x'.repeat(60_000)} last`;
    const steps = Math.ceil((FULL_OUTPUT_BYTES * 1.5) / output.length);
    const step = [call('bash', { command: 'make' }), result(output)];
    writeSession(places, 'one', Array.from({ length: steps }, () => step).flat());
    const outputs = actionsOf((await openCatalog(places).read('one')).transcript.rows).map(
      (row) => row.output,
    );
    expect(outputs).toHaveLength(steps);
    expect(outputs[0]).toMatch(/^first x+\n… \d+ characters left out …\nx+ last$/);
    expect(outputs.at(-1)).toBe(output);
    expect(outputs.join('').length).toBeLessThan(FULL_OUTPUT_BYTES * 1.05);
  });
});

describe('bad files', () => {
  const failing = (error: () => Error | null) => {
    const { agent, opened } = observedPi();
    const open: Agent['open'] = (source, places) => {
      const reader = agent.open(source, places);
      const failure = source.file.includes('bad') && error();
      return failure ? { read: () => Promise.reject(failure) } : reader;
    };
    return { agent: { ...agent, open }, opened };
  };

  test('hide no others, are listed with their cause and are not read again until they change', async () => {
    const places = agentHome();
    writeSession(places, 'good', turn('x'));
    const bad = writeSession(places, 'bad', turn('x'));
    const noise = join(bad, '../noise.jsonl');
    writeFileSync(noise, Buffer.from([0, 255, 10, 123]));
    mkdirSync(join(bad, '../folder.jsonl'));
    const { agent, opened } = failing(() => new Error('Not a log'));
    const broken: Agent = { ...pi, id: 'codex', discover: () => JSON.parse('{') as never };

    expect(names(await openCatalog(places, [broken, agent]).list())).toEqual(['good']);
    opened.length = 0;
    const unreadable = await openCatalog(places, [agent]).unreadable();
    expect(unreadable.map(({ file, reason, cause }) => [file, reason, say(cause)]).sort()).toEqual([
      [bad, 'error', 'Not a log'],
      [noise, 'empty', 'It holds no session.'],
    ]);
    expect(opened).toEqual([]);
    append(bad, turn('y'));
    await openCatalog(places, [agent]).list();
    expect(opened).toEqual([bad]);
  });

  test('are tried again when the cause was a lock, and keep their place meanwhile', async () => {
    const places = agentHome();
    const file = writeSession(places, 'bad', turn('x'));
    let error: Error | null = null;
    const catalog = openCatalog(places, [failing(() => error).agent]);
    await catalog.list();
    append(file, [call('bash', { command: 'ls' })]);
    error = Object.assign(new Error('database is locked'), { code: 'SQLITE_BUSY' });
    expect(await catalog.list()).toMatchObject([{ actionCount: 0 }]);
    error = null;
    expect(await catalog.list()).toMatchObject([{ actionCount: 1 }]);
    expect(await catalog.unreadable()).toEqual([]);
  });
});
