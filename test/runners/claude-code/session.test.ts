import { expect, test } from 'vitest';
import { ClaudeLog } from '../../../electron/agents/claude-code/read/log.ts';
import { findProcesses, isAlive } from '../../../native/os/processes.ts';
import { entriesOf } from '../../support/world.ts';
import { setUpClaude, tool } from './support.ts';

test('model, effort and mode reach the agent, and outlast its process', async () => {
  const { pickle, call, id, card, model, restart } = await setUpClaude();
  const sonnet = (await call('models', { id })).find(({ name }) => name === 'Sonnet')!;
  await call('setModel', { id, provider: sonnet.provider, modelId: sonnet.id });
  await call('setThinkingLevel', { id, level: 'low' });
  await call('setMode', { id, mode: 'acceptEdits' });
  await expect(call('setModel', { id, provider: '', modelId: 'nope' })).rejects.toThrow(
    'no model called “nope”',
  );
  await restart();
  await pickle.say('hello');
  expect(model.requests.at(-1)!.model).toMatch(/sonnet/);
  expect(card(id)).toMatchObject({ model: { name: 'Sonnet' }, thinkingLevel: 'low', mode: 'acceptEdits' });
  expect(card(id).model!.contextWindow).toBeGreaterThan(100_000);
  await pickle.say('/model haiku');
  expect(card(id).model!.name).toBe('Haiku');
});

test('its own commands and the person’s run once, and /clear moves to a new session', async () => {
  const { pickle, call, id, world, model, lastRequest, restart } = await setUpClaude();
  world.write('.claude/commands/greet.md', 'Say hello to $ARGUMENTS');
  expect((await call('slashCommands', { id })).map(({ name }) => name)).toContain('greet');
  expect(await call('isStrayCommand', { id, text: '/cost' })).toBe(false);
  await pickle.say('/greet Mina', '/context', '/login');
  expect(lastRequest()).toContain('Say hello to Mina');
  expect(model.requests).toHaveLength(1);
  expect(await pickle.show()).toMatchObject({ status: 'completed', queue: [] });
  expect(await pickle.texts('user')).toEqual(['/greet Mina']);
  expect((await pickle.texts('system')).join()).toMatch(/Context Usage[^]*login.*available/);

  await expect(call('ask', { to: id, text: '/clear', fromDraft: true })).rejects.toThrow('not known here');
  const before = await pickle.file();
  await pickle.send('/clear');
  await pickle.send('fresh', 'followUp');
  await pickle.wait();
  await restart();
  await pickle.say('more');
  expect(await pickle.file()).not.toBe(before);
  expect(await pickle.texts('user')).toEqual(['fresh', 'more']);
  expect(await pickle.texts('error')).toEqual([]);
  expect(lastRequest()).not.toContain('Mina');
});

test('a steer joins the turn after the running command, and a rewind to it outlasts a kill', async () => {
  const { pickle, world, card, id, killAgent, model } = await setUpClaude();
  const prompt = 'Go\nRUN until [ -e go ]; do sleep 0.05; done';
  await pickle.send(prompt);
  await expect.poll(async () => (await pickle.show()).actions).toHaveLength(1);
  await pickle.send('turn left');
  await expect.poll(() => card(id).queue[0].sending).toBe(true);
  expect(await pickle.texts('user')).toEqual([prompt]);
  world.write('shop/go', '');
  await pickle.wait();
  expect(await pickle.texts('assistant')).toEqual(['Done: turn left']);
  await pickle.say('last');
  const file = await pickle.file();
  await pickle.rewindTo('turn left');
  await killAgent();
  await pickle.say('turn right');
  expect(model.prompts()).toEqual([prompt, 'turn right']);

  await pickle.rewindTo(prompt);
  await killAgent();
  await pickle.say('afresh');
  expect(model.prompts()).toEqual(['afresh']);
  expect(await pickle.texts('user')).toEqual(['afresh']);
  expect(await pickle.file()).toBe(file);
});

test('a rewind across a compaction outlasts a kill, and one after it keeps the summary', async () => {
  const { pickle, killAgent, model, call, id, lastRequest, banners, card, core, trashed } =
    await setUpClaude();
  await pickle.say('one', 'two');
  await call('remember', { id, text: 'Prices are in cents' });
  await pickle.say('/compact keep the prices');
  expect(banners).toHaveLength(2);
  expect(JSON.stringify(model.summaryRequests)).toContain('keep the prices');
  expect((await pickle.show()).messages.map(({ text }) => text)).toEqual([
    'one',
    'Done: one',
    'two',
    'Done: two',
  ]);
  await pickle.say('three');
  await pickle.rewindTo('three');
  await killAgent();
  await call('remember', { id, text: 'Tax comes last' });
  await pickle.say('four');
  expect(lastRequest()).toContain('Tax comes last');
  expect(lastRequest()).toMatch(/Ship the tax page.*Prices are in cents/);
  expect(model.prompts()).not.toContain('three');

  const left = await pickle.file();
  await pickle.rewindTo('two');
  await killAgent();
  await pickle.say('again');
  expect(model.prompts()).toEqual(['one', 'again']);
  expect(card(id).pinned.facts).toHaveLength(2);
  expect(await pickle.show()).toMatchObject({ compactions: [] });

  const others = core()
    .fleet.all()
    .map((one) => one.summary())
    .filter((one) => one.id !== id && one.role !== 'main');
  expect(others).toMatchObject([{ title: 'one (before a rewind)', archived: true, file: left }]);
  const copy = await pickle.file();
  await call('archive', { id });
  await call('delete', { id });
  expect(trashed).toEqual([copy, left.replace('.jsonl', '/subagents'), left]);
});

test('pinned facts follow a compaction in the middle of a turn', async () => {
  const { pickle, call, id, lastRequest, settings, model, core } = await setUpClaude();
  settings({ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '140000' } });
  await pickle.say('one', 'two');
  await call('remember', { id, text: 'Prices are in cents' });
  // More than one hook may add.
  for (let fact = 0; fact < 30; fact++)
    await call('remember', { id, text: `Fact ${fact}: ${'word '.repeat(80)}` });
  await pickle.say('three\nRUN true\nBIG-CALL');
  expect(new Set(lastRequest().match(/Fact \d+/g)).size).toBe(30);
  expect(lastRequest()).toMatch(/Ship the tax page.*Prices are in cents/);
  expect(await pickle.show()).toMatchObject({
    status: 'completed',
    compactions: [{ tokensAfter: expect.any(Number) }],
  });
  const row = core()
    .fleet.find(id)
    .rows()
    .find(({ kind }) => kind === 'compaction')!;
  const gone = (await call('compactedPrompts', { id, rowId: row.id })).map(({ text }) => text);
  expect(gone).toEqual(
    ['three\nRUN true\nBIG-CALL', 'two', 'one'].filter((text) => !model.prompts().includes(text)),
  );
});

test('a compaction that fails or is stopped loses nothing', async () => {
  const { pickle, call, id, model } = await setUpClaude();
  await pickle.say('one', 'two');
  model.compaction = 'fail';
  await pickle.say('/compact');
  expect(JSON.stringify((await pickle.show()).messages)).toContain('The summary was refused');
  model.compaction = 'hold';
  await call('compact', { id });
  await expect.poll(model.held).toBe(1);
  await call('stop', { id });
  await pickle.say('three');
  expect(await pickle.show()).toMatchObject({ status: 'completed', compactions: [] });
  expect(await pickle.texts('user')).toEqual(['one', 'two', 'three']);
});

test('a limit shows when it ends', async () => {
  const { pickle, card, id } = await setUpClaude();
  await pickle.say('Go\nLIMIT');
  expect(await pickle.status()).toBe('limited');
  expect((card(id).limitResetsAt! - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
});

test('a brief reaches the model, and is at no point read as the person’s', async () => {
  const { pickle, call, id, lastRequest } = await setUpClaude();
  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('Fix the walrus');
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('go on');
  expect(lastRequest()).toContain('walrus');
  expect(await pickle.texts('user')).toEqual(['Fix the walrus', 'go on']);
  const log = new ClaudeLog('session');
  for (const record of entriesOf(await pickle.file())) {
    log.add(record);
    expect(JSON.stringify(log.transcript()?.rows ?? [])).not.toContain('walrus');
  }
});

test.for(['the host', 'a killed agent'])(
  'a background command keeps an idle agent, starts a turn when it ends, and does not outlive %s',
  async (how) => {
    const { pickle, world, restart, killAgent } = await setUpClaude({ idleMs: 20 });
    const background = (command: string) => tool('Bash', { command, run_in_background: true });
    const untilGo = 'until [ -e go ]; do sleep 0.05; done; sleep 0.5';
    await pickle.say(`Go\n${background('tail -f /dev/null')}\n${background(untilGo)}`);
    world.write('shop/go', '');
    await expect.poll(() => pickle.texts('assistant')).toHaveLength(2);
    await pickle.wait();
    const running = async () => (await findProcesses(['tail'])).filter(({ cwd }) => cwd === world.project);
    expect(await running()).toHaveLength(1);
    await (how === 'the host' ? restart() : killAgent());
    await expect.poll(running).toEqual([]);
  },
);

test('the resume command ends our idle process, of which Claude Code would warn as another terminal', async () => {
  const { pickle, call, id, holdTurn, model, core } = await setUpClaude();
  await holdTurn();
  const { pid } = core().fleet.find(id).record.working!;
  await call('resumeCommand', { id });
  model.release();
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  await call('resumeCommand', { id });
  expect(isAlive(pid!)).toBe(false);
});

test('a session goes on in another folder, and keeps its cost', async () => {
  const { pickle, call, id, world, model } = await setUpClaude();
  await pickle.say('one');
  world.write('moved/.keep', '');
  const { estimate } = await world.json('show', id);
  await call('relocate', { id, cwd: `${world.home}/moved` });
  expect((await world.json('show', id)).estimate).toEqual({
    ...estimate,
    cost: expect.closeTo(estimate.cost, 9),
  });
  expect(await call('sessionIds', { id })).toHaveLength(2);
  await pickle.say('two\nRUN echo x > made');
  expect(model.prompts()[0]).toBe('one');
  expect((await pickle.show()).filesChanged).toEqual([`${world.home}/moved/made`]);
});
