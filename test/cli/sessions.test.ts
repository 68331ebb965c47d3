import { chmodSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGENT_IDS } from '../../electron/api/model/session.ts';
import { CLAUDE_ID, startCli, writeHistory, writePi } from '../explore/fixtures.ts';
import { append, call, names, prompt, reply, result, turn } from '../sessions/history.ts';
import { claudeFile, codexFile } from '../sessions/usage-history.ts';
import { createWorld } from '../support/world.ts';

async function worldWithHistory() {
  const world = await createWorld();
  return { world, ...writeHistory(world) };
}

test('list gives every agent’s sessions, newest first, and filters them', async () => {
  const { world } = await worldWithHistory();
  const all = await world.json('list');
  expect(names(all)).toEqual(['cart', 'blog', CLAUDE_ID]);
  expect(all[1]).toMatchObject({ agent: 'pi', title: 'Write the post', status: 'limited', archived: false });
  expect(names(await world.json('list', '--source', 'claude-code'))).toEqual([CLAUDE_ID]);
  expect(names(await world.json('list', '--project', '/work/blog'))).toEqual(['blog']);
  const { stdout } = await world.cli('list', '--jsonl', '--limit', '2');
  expect(stdout).toBe(`${JSON.stringify(all[0])}\n${JSON.stringify(all[1])}\n`);
});

test('a session without a prompt still has a title', async () => {
  const world = await createWorld();
  writePi(world, 'mute', [reply('Unasked.')]);
  const shown = [...(await world.json('list')), ...(await world.json('search', 'unasked'))];
  shown.push(await world.json('show', 'mute'));
  expect(shown.map(({ title }) => title)).toEqual(Array(3).fill('Untitled session'));
});

test('show has the plan, the model and the subagents, which can be shown in turn', async () => {
  const { world } = await worldWithHistory();
  const shown = await world.json('show', CLAUDE_ID.slice(0, 8));
  expect(shown).toMatchObject({
    model: 'claude-test',
    plan: [{ status: 'done' }, { text: 'Add a test', status: 'active' }],
    filesChanged: ['/work/billing/src/total.ts'],
    subagents: [{ title: 'Survey the tax tables' }],
    skippedRecords: 1,
  });
  expect((await world.json('show', shown.subagents[0].id)).messages[1].text).toBe('Zanzibar has no entry.');
  expect((await world.cli('show', shown.id)).stdout).toContain('[plan]\n[x] Find the rounding bug\n[>] Add');
});

test('show estimates a cost that the agent does not record, with subagents and without what a fork copied', async () => {
  const world = await createWorld();
  const spent = (id: string, minute: number, model = 'claude-sonnet-4-5') =>
    [id, `2026-03-01T12:0${minute}:00Z`, model, 1_000_000, 0] as const;
  const write = (files: Record<string, string>) =>
    Object.entries(files).forEach(([file, text]) => world.write(file, text));
  write(claudeFile('one', '/work/shop', [[...spent('m1', 1)]]));
  write(
    claudeFile('one', '/work/shop', [[...spent('s1', 2)]], 'one/subagents/agent-a.jsonl', {
      isSidechain: true,
      agentId: 'a',
    }),
  );
  write(
    claudeFile('two', '/work/shop', [
      [...spent('m1', 1)],
      [...spent('m2', 3)],
      [...spent('m3', 4, 'home-made')],
    ]),
  );
  expect((await world.cli('show', 'two')).stdout).toMatch(/\n≥ \$3\.00\n$/);
  expect(await world.json('show', 'one')).toMatchObject({ cost: null, estimate: { cost: 6, unpriced: 0 } });
  expect((await world.cli('show', 'one')).stdout).toMatch(/\n≈ \$6\.00\n$/);
});

test('actions are numbered from 1 and carry their curation', async () => {
  const { world } = await worldWithHistory();
  await world.json('curate', CLAUDE_ID, '3', 'dead_end');
  const actions = await world.json('actions', CLAUDE_ID);
  expect(actions).toMatchObject([
    { index: 1, curation: null },
    { index: 2, kind: 'edit', outcome: 'ok', curation: null },
    { index: 3, kind: 'command', command: 'npm test', outcome: 'failed', curation: 'dead_end' },
  ]);
  expect((await world.cli('actions', CLAUDE_ID)).stdout).toMatch(/3 +command +failed +\[dead_end\] npm test/);
});

test('a prefix that fits both a Pickle and another session is refused, with or without a host', async () => {
  const world = await createWorld();
  const host = await world.serve();
  const pickle = await world.json('new', '--cwd', world.project);
  expect(names(await world.json('list'))).toEqual([pickle.nativeId]);
  const prefix = pickle.id.slice(0, 6);
  expect((await world.json('show', prefix)).id).toBe(pickle.id);

  writePi(world, `${prefix}-other`, turn('Another'));
  const refused = { code: 1, stdout: '', stderr: expect.stringContaining('could mean 2 sessions') };
  expect(await world.cli('show', prefix)).toEqual(refused);
  host.kill();
  await expect.poll(() => host.exitCode).not.toBeNull();
  expect(await world.cli('actions', prefix)).toEqual(refused);
  expect((await world.json('show', pickle.id)).id).toBe(pickle.id);
  expect((await world.json('show', `${prefix}-`)).title).toBe('Another');
});

test('search finds replies, commands, file names and subagents', async () => {
  const { world } = await worldWithHistory();
  expect(await world.json('search', '바구니')).toMatchObject([
    { nativeId: 'cart', archived: false, snippet: expect.stringContaining('장바구니') },
  ]);
  expect(names(await world.json('search', 'RM', 'cart.json'))).toEqual(['cart']);
  expect(names(await world.json('search', 'total.ts'))).toEqual([CLAUDE_ID]);
  expect(names(await world.json('search', 'zanzibar'))).toEqual([CLAUDE_ID]);
  expect(await world.json('search', 'zanzibar', '--source', 'pi')).toEqual([]);
});

test('usage gives a row for each group, and warns of a quota on stderr', async () => {
  const world = await createWorld();
  const files = {
    ...claudeFile('one', '/work/shop', [['m1', '2026-03-01T12:00:00Z', 'home-made', 1200, 30]]),
    ...codexFile('two', Date.now(), [300, 92, Date.now() + 3_600_000]),
  };
  for (const [file, text] of Object.entries(files)) world.write(file, text);
  const { stdout, stderr } = await world.cli('usage', '--by', 'agent', '--json');
  expect(JSON.parse(stdout)).toMatchObject([
    { key: 'codex', input: 1000, output: 500, cacheRead: 8000, cacheWrite: 0, cost: null },
    { key: 'claude-code', input: 1200, output: 30 },
  ]);
  expect(stderr).toContain('Codex’s 5-hour limit is near: 8% left, resets ');
  expect((await world.cli('usage', '--since', '2026-03-03')).stdout).toMatch(
    /^total +1,000 +500 +8,000 +0 +–$/m,
  );
});

test.each([
  [2, 'usage', '--since', '2026-02-30'],
  [2, 'usage', '--by', 'mood'],
  [2, 'search', ' '],
  [2, 'watch', '--agents', 'pi,nobody'],
  [2, 'capabilities', 'nobody'],
  [2, 'relocate', 'some-id', ''],
  [2, 'new', '--cwd', ''],
  [1, 'search', 'x'.repeat(1001)],
  [1, 'actions', 'nothing'],
])('exits with %i and one line for bad input to %s', async (code, ...args) => {
  const world = await createWorld();
  expect(await world.cli(...args)).toEqual({ code, stdout: '', stderr: expect.stringMatching(/^.+\n$/) });
});

test('escapes in a transcript never reach the terminal', async () => {
  const world = await createWorld();
  const text = 'loud \x1b]0;title\x07\x1b[2J\x9b31m\r text';
  const messages = [prompt(text), call('bash', { command: text }), result(text), reply(text)];
  writePi(world, 'noisy', messages, { cwd: `/work/${text}` });
  for (const args of ['list --verbose', 'show noisy', 'show noisy --json', 'search loud', 'actions noisy']) {
    const { stdout } = await world.cli(...args.split(' '));
    expect(stdout).toContain('loud');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test('detect counts the included Pi as installed in an empty home', async () => {
  const world = await createWorld();
  world.env.PATH = `${world.home}/bin`;
  expect(await world.json('detect')).toContainEqual(
    expect.objectContaining({ agent: 'pi', installed: true }),
  );
});

test('detect and info say what is installed, where, and what cannot be read', async () => {
  const { world } = await worldWithHistory();
  const program = world.write('bin/codex', '');
  chmodSync(program, 0o755);
  world.env.PATH = `${world.home}/bin`;
  const file = world.write('.local/share/opencode/opencode.db', 'This is no database. '.repeat(50));

  const found = await world.json('detect');
  expect(found.map(({ agent }) => agent)).toEqual(AGENT_IDS);
  expect(found.filter(({ installed }) => installed)).toMatchObject([
    { agent: 'pi', sessions: 2, limited: 1 },
    { agent: 'claude-code', sessions: 1, program: null },
    { agent: 'codex', sessions: 0, program, lastActiveAt: null },
    { agent: 'opencode', unreadable: [{ file, cause: expect.stringContaining('database') }] },
  ]);

  world.env.CODEX_HOME = `${world.home}/moved`;
  const { dataFolder, agents } = await world.json('info');
  expect(dataFolder).toBe(world.dataFolder);
  expect(agents[2].paths).toContainEqual({ path: `${world.home}/moved/sessions`, exists: false });
});

test('capabilities tell readable agents from mere targets', async () => {
  const world = await createWorld();
  const all = await world.json('capabilities');
  expect(all.filter(({ read }) => read).map(({ agent }) => agent)).toEqual(AGENT_IDS);
  expect(all[1]).toMatchObject({
    agent: 'claude-code',
    hooks: true,
    mcp: true,
    drive: true,
    inPickle: { steer: true },
  });
  expect(await world.json('capabilities', 'cursor')).toMatchObject({ drive: false, inPickle: null });
  expect(await world.json('capabilities', 'aider')).toMatchObject({ hooks: false, mcp: false });
  expect(await world.json('capabilities', 'vscode')).toMatchObject({ read: false, launch: 'code' });
});

test('watch prints only news that passes its filter, and ends cleanly', async () => {
  const { world, cart, limit } = await worldWithHistory();
  const json = startCli(world, 'watch', '--json', '--project', '/work/shop');
  const text = startCli(world, 'watch', '--agents', 'pi,codex');
  await expect.poll(() => json.seen.stderr + text.seen.stderr).toMatch(/Watching.*Watching/s);
  const told = () =>
    json.seen.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .map(
        ({ event, nativeId, previousStatus, status }) => `${event} ${nativeId} ${previousStatus} ${status}`,
      );

  writePi(world, 'far', turn('Else\x1b[2Jwhere'), { at: Date.now(), cwd: '/work/blog' });
  await expect.poll(() => text.seen.stdout).toMatch(/appeared .* Elsewhere\n/);
  append(cart, [prompt('Again'), limit]);
  await expect.poll(told).toEqual(['changed cart completed limited']);
  await expect.poll(() => text.seen.stdout).toMatch(/limited .*pickle handoff \w{12}/);
  rmSync(cart);
  await expect.poll(() => told().at(-1)).toBe('vanished cart limited limited');

  json.child.kill('SIGINT');
  expect(await json.exited).toEqual([0, null]);
});
