import { appendFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runnerOf } from '../../electron/agents/registry.ts';
import type { SessionSummary } from '../../electron/api/model/catalog.ts';
import type { Host } from '../../electron/host/host.ts';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { hostIn, pickleOn, setUp } from '../support/host.ts';
import { createWorld, type World } from '../support/world.ts';

/** A Claude Code session that the test writes a row at a time. */
function claudeSession(world: World, sessionId: string, at = () => new Date()) {
  const file = world.write(`.claude/projects/-shop/${sessionId}.jsonl`, '');
  let rows = 0;
  const append = (type: string, message: object, more = {}) => {
    const row = {
      type,
      message,
      sessionId,
      cwd: world.project,
      parentUuid: rows ? `${sessionId}-${rows}` : null,
      uuid: `${sessionId}-${++rows}`,
      timestamp: at(),
      ...more,
    };
    appendFileSync(file, `${JSON.stringify(row)}\n`);
  };
  const reply = (content: object, stop_reason: string) =>
    append('assistant', {
      id: `${sessionId}-m${rows}`,
      role: 'assistant',
      model: 'claude',
      content: [content],
      stop_reason,
    });
  return {
    file,
    prompt: (content: string) => append('user', { role: 'user', content }, { promptSource: 'typed' }),
    answer: (text: string) => reply({ type: 'text', text }, 'end_turn'),
    call: (name: string, input: object) =>
      reply({ type: 'tool_use', id: `call-${rows}`, name, input }, 'tool_use'),
    result: (callId = `call-${rows - 1}`) =>
      append('user', {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: callId, content: 'ok' }],
      }),
  };
}

async function watching(prepare: (world: World) => void = () => undefined) {
  const world = await createWorld();
  world.write('.claude/projects/-shop/.keep', '');
  prepare(world);
  const host = await hostIn(world);
  const tiles = async () => (await host.call('snapshot', {})).pickles.filter(({ archived }) => !archived);
  await new Promise((resolve) => host.core().catalog.once('ready', resolve));
  return { ...host, world, tiles };
}

test('an active session appears read-only, announces its end once, and leaves unless kept; history stays out', async () => {
  const { world, tiles, call, banners } = await watching((home) => {
    const old = claudeSession(home, 'old', () => new Date(2020, 1));
    old.prompt('Long ago');
    old.answer('Done then');
  });
  const [kept, leaving] = [claudeSession(world, 'kept'), claudeSession(world, 'leaving')];
  kept.prompt('Keep me');
  await expect
    .poll(tiles)
    .toMatchObject([
      { agent: 'claude-code', title: 'Keep me', status: 'running', driven: false, elsewhere: true },
    ]);
  const [{ id }] = await tiles();
  await expect(call('stop', { id })).rejects.toThrow('only watched');
  expect(await call('resumeCommand', { id })).toBe(`cd ${world.project} && claude --resume kept`);
  await call('configure', { id, kept: true, notify: false });

  leaving.prompt('Let me go');
  leaving.answer('Finished it');
  kept.answer('Quietly');
  const written = readFileSync(leaving.file);
  await expect.poll(() => banners).toEqual([{ title: 'Completed: Let me go', body: 'Finished it' }]);
  await call('updateSettings', { lingerMinutes: 0 });
  await expect.poll(tiles).toMatchObject([{ id, status: 'completed', unread: true }]);
  expect(readFileSync(leaving.file)).toEqual(written);

  rmSync(kept.file);
  await expect
    .poll(() => pickleOn(call, id).texts('error'), { timeout: 90_000 })
    .toEqual([expect.stringContaining('has deleted this session')]);
});

test('a setting keeps an agent out of the dock, and an archived session stays archived', async () => {
  const { world, tiles, call, core } = await watching();
  const session = claudeSession(world, 'busy');
  session.prompt('Work');
  await expect.poll(tiles).toHaveLength(1);
  const [{ id }] = await tiles();
  await call('updateSettings', { unwatchedAgents: ['claude-code'] });
  expect(await tiles()).toEqual([]);
  await call('updateSettings', { unwatchedAgents: [] });
  session.call('Bash', { command: 'ls' });
  await expect.poll(tiles).toHaveLength(1);
  await call('archive', { id });
  const announced = new Promise((resolve) => core().catalog.once('session', resolve));
  session.result();
  await announced;
  expect(await tiles()).toEqual([]);
});

test('a tile stays while its card is open, even before the card has loaded', async () => {
  const { world, tiles, call } = await watching();
  claudeSession(world, 'busy').prompt('Work');
  await expect.poll(tiles).toHaveLength(1);
  const [{ id }] = await tiles();
  await call('updateSettings', { openCards: { [id]: { x: 0, y: 0, width: 440, height: 600 } } });
  await call('updateSettings', { unwatchedAgents: ['claude-code'] });
  expect(await tiles()).toMatchObject([{ id }]);
  await call('updateSettings', { openCards: {} });
  await expect.poll(tiles).toEqual([]);
});

test('a card that was open when the app quit keeps no tile under “pickle serve”', async () => {
  const world = await createWorld();
  claudeSession(world, 'busy').prompt('Work');
  await world.serve();
  const host = (await connectToHost(world.dataFolder))!;
  world.onCleanup(() => host.close());
  const tiles = async () => (await host.call('snapshot', {})).pickles;
  await expect.poll(tiles).toHaveLength(1);
  const [{ id }] = await tiles();
  await host.call('updateSettings', { openCards: { [id]: { x: 0, y: 0, width: 440, height: 600 } } });
  await host.call('updateSettings', { unwatchedAgents: ['claude-code'] });
  expect(await tiles()).toEqual([]);
});

test('a session that ends while another of its agent rewinds gets its tile and alert afterwards', async () => {
  const { world, tiles, core, banners } = await watching();
  claudeSession(world, 'rewinding').prompt('Work');
  await expect.poll(tiles).toHaveLength(1);
  const copy = Promise.withResolvers();
  void core()
    .fleet.all()[0]
    .model.whileCopying('claude-code', () => copy.promise);
  const ended = new Promise((resolve) =>
    core().catalog.on('session', ({ session }) => session?.status === 'completed' && resolve(null)),
  );
  // Moved into place whole, so that it is announced only once.
  const short = claudeSession({ ...world, write: () => world.write('short', '') }, 'short');
  short.prompt('Quick one');
  short.answer('Finished it');
  renameSync(short.file, `${world.home}/.claude/projects/-shop/short.jsonl`);
  await ended;
  expect(await tiles()).toHaveLength(1);
  copy.resolve(null);
  await expect.poll(() => banners).toEqual([{ title: 'Completed: Quick one', body: 'Finished it' }]);
  expect(await tiles()).toHaveLength(2);
});

test('two live sessions that edit one file are warned about, once', async () => {
  const { world, tiles, card, banners } = await watching();
  const sessions = [claudeSession(world, 'one'), claudeSession(world, 'two')];
  for (const [index, session] of sessions.entries()) {
    session.prompt(`Task ${index}`);
    session.call('Write', { file_path: `${world.project}/tax.js`, content: 'x' });
    session.result();
  }
  await expect.poll(tiles).toMatchObject([{ conflict: true }, { conflict: true }]);
  const first = (await tiles()).find(({ title }) => title === 'Task 0')!;
  expect(card(first.id).conflicts).toMatchObject([{ path: `${world.project}/tax.js`, otherTitle: 'Task 1' }]);
  expect(banners).toEqual([
    { title: 'Two sessions are editing one file', body: expect.stringContaining('are both editing tax.js') },
  ]);
});

test('a hook tells the tile that its agent is waiting for permission', async () => {
  const { world, tiles, banners, call, core } = await watching();
  const session = claudeSession(world, 'asks');
  session.prompt('Deploy');
  session.call('Bash', { command: 'npm publish' });
  session.call('Read', { file_path: 'README.md' });
  await expect.poll(tiles).toMatchObject([{ status: 'running', actionCount: 2 }]);
  const payload = {
    hook_event_name: 'PermissionRequest',
    session_id: 'asks',
    cwd: world.project,
    transcript_path: session.file,
    tool_name: 'Bash',
    tool_input: {},
  };
  await world.paste(
    `'${process.execPath}' '${process.cwd()}/dist/pickle.cjs' hook claude-code < ${world.write('payload.json', JSON.stringify(payload))}`,
  ).exited;
  await expect.poll(tiles).toMatchObject([{ status: 'waiting' }]);
  // Two calls are open, and the hook does not say which is meant.
  await expect
    .poll(() => banners)
    .toEqual([{ title: 'Needs an answer: Deploy', body: 'Answer it in Claude Code · ~/shop' }]);
  // The result of a parallel call does not end the wait.
  session.result('call-2');
  await expect
    .poll(async () => (await pickleOn(call, (await tiles())[0].id).show()).actions[1].outcome)
    .toBe('ok');
  core().watchlist.checkPermissions();
  expect(await tiles()).toMatchObject([{ status: 'waiting' }]);
  session.result('call-1');
  await expect.poll(tiles).toMatchObject([{ status: 'running' }]);
});

test('a watched Pi becomes a driven one when the person sends to it, and is interrupted once its process is gone', async () => {
  const { world, tiles, call } = await watching();
  const pi = (await call('loginCommand', {})).replace('--no-session', '');
  const terminal = world.paste(`cd shop && ${pi} --print $'In a terminal\\nHOLD'`);
  await expect.poll(tiles).toMatchObject([{ agent: 'pi', driven: false, status: 'running' }]);
  await expect.poll(world.model.held).toBe(1);
  terminal.child.kill('SIGKILL');
  await expect.poll(tiles).toMatchObject([{ status: 'interrupted' }]);
  const pickle = pickleOn(call, (await tiles())[0].id);
  await pickle.send('From the card');
  await expect.poll(tiles).toMatchObject([{ driven: true, ownsFile: false, status: 'completed' }]);
  expect(world.model.prompts()).toEqual(['In a terminal\nHOLD', 'From the card']);
});

async function watchedPi() {
  const context = await watching();
  const { world, tiles, call } = context;
  const pi = (await call('loginCommand', {})).replace('--no-session', '');
  const terminal = world.paste(`cd shop && ${pi} --print $'In a terminal\\nHOLD'`);
  await expect.poll(tiles).toMatchObject([{ driven: false, status: 'running' }]);
  await expect.poll(world.model.held).toBe(1);
  return { ...context, terminal, pickle: pickleOn(call, (await tiles())[0].id) };
}

test('a wait that began on a watched Pickle ends after it has become a driven one', async () => {
  const { pickle, world } = await watchedPi();
  const waiting = pickle.wait();
  await pickle.send('From the card');
  world.model.release();
  expect(await waiting).toMatchObject({ driven: true, status: 'completed', queued: 0 });
});

test('a refused call changes nothing', async () => {
  const { pickle, call, tiles, world } = await watchedPi();
  const ours = async () => (await tiles()).map(({ id, driven }) => ({ id, driven }));
  const before = await ours();
  for (const text of [' ', '/tree', '/compact']) await expect(pickle.send(text)).rejects.toThrow();
  await expect(call('ask', { text: ' ', to: pickle.id })).rejects.toThrow('empty');
  await expect(call('create', { cwd: world.project, text: '/tree' })).rejects.toThrow('/tree');
  await expect(call('continueInPickle', { id: pickle.id, brief: '' })).rejects.toThrow('empty');
  expect(await ours()).toEqual(before);
  expect((await call('snapshot', {})).shared.settings.recentFolders).toEqual([]);
});

test('a compaction that is refused for a missing folder leaves the session watched', async () => {
  const { world, tiles, call } = await watching();
  const session = claudeSession(world, 'short');
  session.prompt('Work');
  session.answer('Done');
  await expect.poll(tiles).toMatchObject([{ status: 'completed' }]);
  const [{ id }] = await tiles();
  rmSync(world.project, { recursive: true });
  await expect(call('send', { id, text: '/compact' })).rejects.toThrow('is gone');
  expect(await tiles()).toMatchObject([{ id, driven: false }]);
});

test('a switch that is refused gives the session no place in the dock', async () => {
  const { call, tiles } = await watching((home) => {
    const old = claudeSession(home, 'old', () => new Date(2020, 1));
    old.prompt('Long ago');
    old.answer('Done then');
  });
  await expect(call('switchAgent', { id: 'old', agent: 'aider' })).rejects.toThrow('can only be watched');
  expect(await tiles()).toEqual([]);
});

/** Has the catalog tell of a session at a moment of the test's choosing. */
function announce({ catalog }: Host, session: SessionSummary, editedFiles: string[] = [], history = false) {
  catalog.emit('session', { kind: 'changed', session, editedFiles, history });
}

test.each(['deleted', 'moved'])(
  'late news of the session that a %s Pickle left gets no tile, but new work in it does',
  async (how) => {
    const { pickle, call, id, core, world } = await setUp();
    await pickle.say('ours');
    const session = await core().catalog.find((await pickle.show()).nativeId);
    if (how === 'moved') await call('relocate', { id, cwd: world.home });
    else for (const step of ['archive', 'delete'] as const) await call(step, { id });

    // As a catalog that is busy with a long history would.
    announce(core(), session);
    expect(core().fleet.ofSession(session)).toBeUndefined();

    announce(core(), { ...session, updatedAt: new Date(Date.now() + 1).toISOString() });
    expect(core().fleet.ofSession(session)?.record.driven).toBe(false);
  },
);

test('a deleted session that is still at work in its terminal comes back', async () => {
  const { world, tiles, call, core } = await watching();
  claudeSession(world, 'busy').prompt('Work');
  await expect.poll(tiles).toMatchObject([{ status: 'running' }]);
  const [{ id }] = await tiles();
  for (const step of ['archive', 'delete'] as const) await call(step, { id });
  announce(core(), await core().catalog.find(id));
  expect(await tiles()).toMatchObject([{ id, status: 'running' }]);
});

test('the copy that a move makes gets no tile before the Pickle is in it', async () => {
  const { pickle, call, id, core, world } = await setUp();
  await pickle.say('ours');
  const runner = runnerOf('pi');
  const copy = runner.copy.bind(runner);
  const slow = vi.spyOn(runner, 'copy').mockImplementation(async (...args) => {
    const made = await copy(...args);
    announce(core(), await core().catalog.find(made.nativeId));
    return made;
  });
  onTestFinished(() => slow.mockRestore());
  await call('relocate', { id, cwd: world.home });
  expect(slow).toHaveBeenCalledOnce();
  expect((await call('snapshot', {})).pickles.map((tile) => tile.id)).toEqual([id]);
});

test.each(['cleared', 'cleared and restarted', 'moved'])(
  'a %s Pickle is in no conflict with its former session',
  async (how) => {
    const { pickle, call, id, core, world, card, restart } = await setUp();
    const edited = [`${world.project}/a.js`];
    const edit = async () => {
      await pickle.say(`go\nWRITE ${edited[0]} a`);
      return core().catalog.find((await pickle.show()).nativeId);
    };
    const former = await edit();
    announce(core(), former, edited);
    if (how === 'moved') await call('relocate', { id, cwd: world.home });
    else await call('startOver', { id });
    const restarts = how.endsWith('restarted');
    if (restarts) await restart();
    announce(core(), former, edited, restarts);
    const current = await edit();
    announce(core(), current, edited);
    expect(current.id).not.toBe(former.id);
    expect(card(id).conflicts).toEqual([]);
  },
);
