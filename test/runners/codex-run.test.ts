import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { zstdCompressSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codex } from '../../electron/agents/codex/index.ts';
import { CodexRun } from '../../electron/agents/codex/run/run.ts';
import { LATE_MS } from '../../electron/pickles/run/file-rewind.ts';
import { type Message, OwnServer } from '../../electron/agents/codex/run/server.ts';
import { findProcesses } from '../../native/os/processes.ts';
import { inRepository, TEN_LINES } from '../changes/repository.ts';
import { replaceFile } from '../support/agent-home.ts';
import { pickleOn } from '../support/host.ts';
import { entriesOf } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { setUpCodex } from './codex-support.ts';

const runningIn = async (folder: string, name: string) =>
  (await findProcesses([name])).filter(({ cwd }) => cwd === folder);

/** Holds back Codex's word that its next turn is over, and all after it, until the returned function is called. */
function delayTurnEnd() {
  const held: Message[] = [];
  const runs = CodexRun.prototype as unknown as { receive: (message: Message) => void };
  const { receive } = runs;
  const spy = vi.spyOn(runs, 'receive').mockImplementation(function (this: unknown, message) {
    if (held.length > 0 || message.method === 'turn/completed') held.push(message);
    else receive.call(this, message);
  });
  onTestFinished(() => void vi.restoreAllMocks());
  return () => {
    const run = spy.mock.contexts.at(-1);
    spy.mockRestore();
    for (const message of held) receive.call(run, message);
  };
}

test('output streams, a steer joins the turn and is no rewind point, and Stop shows the command as stopped', async () => {
  const { pickle, rows, world, call, id, card } = await setUpCodex();
  const ticking = (until: string) => `RUN until test -e ${until}; do echo tick; sleep 0.1; done`;
  const isTicking = () =>
    rows().some((row) => row.kind === 'action' && row.outcome === 'running' && row.output?.includes('tick'));
  await pickle.send(`one\n${ticking('go')}`);
  await expect.poll(isTicking).toBe(true);
  await pickle.send('also this');
  await expect.poll(() => card(id).queue.every(({ sending }) => sending)).toBe(true);
  world.write('shop/go', '');
  await pickle.wait();
  expect(await pickle.texts('assistant')).toEqual(['Done: also this']);
  await expect(pickle.rewindTo('also this')).rejects.toThrow('came in the middle of one');

  await pickle.send(`two\n${ticking('never')}`);
  await expect.poll(isTicking).toBe(true);
  await call('stop', { id });
  const lastRecord = async () => entriesOf(await pickle.file()).at(-1).payload;
  await expect.poll(lastRecord).toMatchObject({ item: { type: 'CommandExecution' } });
  await call('sync', { id });
  expect((await pickle.show()).actions).toMatchObject([{ outcome: 'ok' }, { outcome: 'interrupted' }]);
});

test('a command in a script streams too', async () => {
  const { pickle, rows, world } = await setUpCodex((settings) => (settings.model = 'gpt-6-sol'));
  const input = 'await tools.exec_command({ cmd: "until test -e go; do echo tick; sleep 0.1; done" })';
  await pickle.send(`one\nTOOL exec ${JSON.stringify({ input })}`);
  await expect.poll(() => rows().at(-1)).toMatchObject({ output: expect.stringContaining('tick') });
  expect(rows().at(-1)).toMatchObject({ outcome: 'running' });
  world.write('shop/go', '');
  expect(await pickle.wait()).toMatchObject({ status: 'completed', actionCount: 1 });
});

test('model, effort and mode reach Codex and outlive a restart or a copy, and the default mode is the person’s own', async () => {
  const { pickle, call, id, card, model, restart, heard } = await setUpCodex();
  await pickle.say('one');
  expect(card(id).model).toMatchObject({ id: 'gpt-5.5', contextWindow: 258_400 });
  await expect(call('setModel', { id, provider: '', modelId: 'nope' })).rejects.toThrow('no model called');
  const other = (await call('models', { id })).find((one) => one.id === 'gpt-6-sol')!;
  await call('setModel', { id, provider: other.provider, modelId: other.id });
  await call('setThinkingLevel', { id, level: 'high' });
  await call('setMode', { id, mode: ':danger-full-access' });
  await restart();
  await pickle.say('two');
  expect(model.requests.at(-1)!.model).toBe('gpt-6-sol');
  expect(card(id)).toMatchObject({ thinkingLevel: 'high', mode: ':danger-full-access' });
  const sandbox = () => [...heard().matchAll(/`sandbox_mode` is `([\w-]+)`/g)].at(-1)?.[1];
  expect(sandbox()).toBe('danger-full-access');
  await restart();
  await call('setMode', { id, mode: 'default' });
  await pickle.say('three');
  expect(sandbox()).toBe('workspace-write');
  await restart();
  await pickle.say('four');
  expect([card(id).mode, sandbox()]).toEqual(['default', 'workspace-write']);

  const copy = await call('duplicate', { id });
  await pickleOn(call, copy.id).say('five');
  expect(card(copy.id)).toMatchObject({ model: { id: 'gpt-6-sol' }, thinkingLevel: 'high' });
});

test('skills are slash commands, and the person’s shell commands run once, in order', async () => {
  const { pickle, world, core, id, heard, call, rows } = await setUpCodex();
  world.write(
    '.codex/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Tidy up\n---\nSort the imports.\n',
  );
  expect(await core().fleet.find(id).slashCommands()).toContainEqual({
    name: 'tidy',
    description: 'Tidy up',
  });
  // A command's result is written before its turn is over, and what follows has to wait for that.
  const [prepare, prompt, perform] = (['prepare', 'prompt', 'perform'] as const).map((name) =>
    vi.spyOn(CodexRun.prototype, name),
  );
  let endTurn = delayTurnEnd();
  for (const text of ['!echo one >> log', '!echo one >> log', '/tidy src'])
    await pickle.send(text, 'followUp');
  await expect.poll(() => prepare).toHaveBeenCalledTimes(2);
  expect([core().fleet.find(id).state.sending, prompt.mock.calls.length]).toEqual([null, 1]);
  endTurn();
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect(readFileSync(`${world.project}/log`, 'utf8')).toBe('one\none\n');
  expect(heard()).toContain('Sort the imports.');
  expect(await pickle.texts('user')).toEqual(['/tidy src']);

  endTurn = delayTurnEnd();
  await pickle.say('!echo two');
  const compacting = call('compact', { id });
  await expect.poll(() => perform).toHaveBeenCalled();
  endTurn();
  await compacting;
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  expect(rows().at(-1)).toMatchObject({ kind: 'compaction' });
  expect(prompt).toHaveLastResolvedWith('ran');

  await pickle.send('!echo begun; sleep 600');
  await expect.poll(() => rows().at(-1)).toMatchObject({ output: 'begun\n' });
  expect(await call('stop', { id })).toMatchObject({ status: 'stopped', queued: 0 });
  await expect.poll(() => runningIn(world.project, 'sleep')).toEqual([]);

  const { supervisor } = core().fleet.find(id).driver;
  const { pid } = supervisor.run!;
  await pickle.say('!!echo secret');
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('shows every shell command')]);
  expect(await pickle.queued()).toEqual(['!!echo secret']);
  await pickle.say('next');
  expect(supervisor.run!.pid).toBe(pid);
});

test('a rewind waits for the end of a shell command’s turn', async () => {
  const { pickle } = await setUpCodex();
  await pickle.say('one', 'two');
  const endTurn = delayTurnEnd();
  await pickle.say('!echo between');
  const [perform, asked] = [vi.spyOn(CodexRun.prototype, 'perform'), vi.spyOn(OwnServer.prototype, 'call')];
  const rewinding = pickle.rewindTo('two');
  await expect.poll(() => perform).toHaveBeenCalled();
  expect(asked).not.toHaveBeenCalled();
  endTurn();
  await rewinding;
  await pickle.say('three');
  expect(await pickle.texts('user')).toEqual(['one', 'three']);
});

test('the card shows the wait before another attempt, until the model answers', async () => {
  const { pickle, model, card, id } = await setUpCodex((settings) => {
    settings.model_providers.scripted.request_max_retries = 0;
  });
  const answer = Promise.withResolvers<void>();
  model.beforeAnswer = async () => (model.requests.length > 0 ? answer.promise : undefined);
  await pickle.send('flaky\nBUSY-ONCE\nHOLD');
  const cause = expect.stringContaining('Overloaded');
  await expect.poll(() => card(id).retrying).toEqual({ attempt: 1, maxAttempts: 1, cause });
  answer.resolve();
  await expect.poll(() => card(id).retrying).toBeNull();
  expect(await pickle.status()).toBe('running');
});

test('a compaction lasts until its turn is over', async () => {
  const { pickle, id, call, rows, core } = await setUpCodex();
  await pickle.say('one');
  const endTurn = delayTurnEnd();
  await call('compact', { id });
  await expect.poll(() => rows().at(-1)).toMatchObject({ kind: 'compaction' });
  await expect.poll(() => core().fleet.find(id).state.transcript?.ending).toBe('completed');
  expect(core().fleet.find(id).summary().status).toBe('compacting');
  endTurn();
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
});

test('pinned facts and the person’s own instructions outlive each compaction', async () => {
  const { pickle, call, id, heard, rows, model } = await setUpCodex((settings) => {
    settings.model_auto_compact_token_limit = 100_000;
    settings.developer_instructions = 'Write in haiku';
  });
  await call('remember', { id, text: 'Prices are in cents' });
  await pickle.say('one', 'two\nBIG', 'three');
  expect(rows().filter(({ kind }) => kind === 'compaction')).toMatchObject([{ keptPrompts: 2 }]);
  expect(heard()).toMatch(/Prices are in cents/);
  await pickle.say('/compact keep the tax rules', 'four');
  expect(JSON.stringify(model.summaryRequests.at(-1))).toContain('keep the tax rules');
  for (const words of ['Prices are in cents', 'Write in haiku']) expect(heard()).toContain(words);
  expect(await pickle.texts('user')).toEqual(['one', 'two\nBIG', 'three', 'four']);

  model.compaction = 'fail';
  await pickle.say('/compact');
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('The summary was refused')]);
});

test('a fact pinned in the middle of a turn reaches the model after a compaction in that turn', async () => {
  const { pickle, call, id, heard, world, rows } = await setUpCodex((settings) => {
    settings.model_auto_compact_token_limit = 9000;
  });
  await pickle.send('one\nRUN until test -e go; do sleep 0.1; done; seq 4000');
  await expect.poll(() => rows().at(-1)).toMatchObject({ outcome: 'running' });
  await call('remember', { id, text: 'Prices are in cents' });
  world.write('shop/go', '');
  await pickle.wait();
  expect((await pickle.show()).compactions).not.toEqual([]);
  expect(heard()).toContain('Prices are in cents');
});

test('a brief is sent, and never shown, searched or titled as the person’s', async () => {
  const { call, world, heard, core } = await setUpCodex();
  const { id } = await call('create', { cwd: world.project, agent: 'pi' });
  const pickle = pickleOn(call, id);
  await pickle.say('Add the marmalade page');
  await call('switchAgent', { id, agent: 'codex' });
  await pickle.say('Now the tests');
  expect(heard()).toContain('marmalade');
  expect(await pickle.texts('user')).toEqual(['Add the marmalade page', 'Now the tests']);
  const { places } = core();
  expect(JSON.stringify(await codex.open(codex.discover(places)[0], places).read())).not.toContain(
    'marmalade',
  );
});

test('a folder is trusted only when the person says so, and until then its servers do not run', async () => {
  const { pickle, call, id, world, settings, card, restart } = await setUpCodex(
    (config) => delete config.projects,
  );
  const ran = `${world.home}/ran`;
  world.write('shop/.codex/config.toml', `[mcp_servers.own]\ncommand = "touch"\nargs = ["${ran}"]\n`);
  await call('setMode', { id, mode: ':workspace' });
  await pickle.say('one', 'two');
  await pickle.rewindTo('two');
  await restart();
  await pickle.say('three');
  await pickleOn(call, (await call('duplicate', { id })).id).say('four');
  expect(settings().projects).toBeUndefined();
  expect(existsSync(ran)).toBe(false);
  expect(card(id).asksTrust).toBe(true);

  await call('trust', { id, trusted: true });
  await pickle.say('five');
  expect(settings().projects).toEqual({ [world.project]: { trust_level: 'trusted' } });
  await expect.poll(() => existsSync(ran)).toBe(true);
});

test('a rewind with files takes back quick edits and scripts, and leaves the person’s own', async () => {
  const { pickle, call, id, world, model, holdTurn } = await setUpCodex();
  gitIn(world.project, world.home)('init', '-q');
  world.write('shop/make.sh', 'echo made > made.txt');
  world.write('shop/tax.js', 'old\n');
  await holdTurn();
  world.write('shop/mine.txt', 'mine');
  model.release();
  await pickle.wait();
  await pickle.say('two\nEDIT tax.js old new\nWRITE new.js text\nRUN sh make.sh');
  const read = (name: string) =>
    existsSync(`${world.project}/${name}`) && readFileSync(`${world.project}/${name}`, 'utf8');
  const files = () => ['tax.js', 'new.js', 'made.txt', 'mine.txt'].map(read);
  expect(files()).toEqual(['new\n', 'text\n', 'made\n', 'mine']);
  await call('rewind', { id, messageId: (await call('history', { id })).points[0].id, files: true });
  expect(files()).toEqual(['old\n', false, false, 'mine']);
});

test('what the person saved while the model thought stays theirs, in files that Codex then writes', async () => {
  const context = await inRepository({ a: TEN_LINES, b: TEN_LINES }, { agent: 'codex' });
  const { pickle, world, model, core, edit, listed } = context;
  const lastSaved = () =>
    core().files.read(world.project, async (vault) => vault?.firstSnapshotSince(editedAt)?.at ?? Infinity);
  let editedAt = 0;
  model.beforeAnswer = async () => {
    if (editedAt) return;
    editedAt = Date.now();
    for (const path of ['a', 'b']) edit(path, 'one', 'mine');
    // Until no call can have begun before it.
    await expect.poll(async () => Date.now() - (await lastSaved())).toBeGreaterThan(LATE_MS);
  };
  await pickle.say('go\nRUN sed -i s/ten/10/ a\nEDIT b ten 10');
  expect(await listed()).toEqual(['modified a -ten +10 shared', 'modified b -ten +10 shared']);
});

test('deleting takes every file of a rewound thread, unless a duplicate still needs them', async () => {
  const { pickle, call, id, trashed, model, core } = await setUpCodex();
  await pickle.say('one', 'two');
  const copy = pickleOn(call, (await call('duplicate', { id })).id);
  for (const method of ['archive', 'delete'] as const) await call(method, { id });
  expect(trashed).toEqual([]);
  const before = { nativeId: (await copy.show()).nativeId, file: await copy.file(), cwd: null };
  await copy.rewindTo('two');
  expect(await copy.file()).not.toBe(before.file);
  // As after a rewind in a terminal, which nobody told us of.
  expect(codex.runner!.sourceOf(before, core().places)?.file).toBe(await copy.file());
  await copy.say('three');
  expect(model.prompts()).toEqual(['one', 'three']);
  for (const method of ['archive', 'delete'] as const) await call(method, { id: copy.id });
  expect(trashed).toHaveLength(2);
});

test('an earlier branch can be had back after its rollout was compressed', async () => {
  const { pickle, call, id, model, restart } = await setUpCodex();
  await pickle.say('one', 'two');
  const file = await pickle.file();
  await pickle.rewindTo('two');
  writeFileSync(`${file}.zst`, zstdCompressSync(readFileSync(file)));
  rmSync(file);
  await restart();
  await call('switchBranch', { id, branchId: (await call('history', { id })).branches[0].id });
  await pickle.say('three');
  expect(model.prompts()).toEqual(['one', 'two', 'three']);
});

test('a Pickle goes on in a folder that has moved', async () => {
  const { pickle, call, id, world, settings } = await setUpCodex();
  await pickle.say('one');
  mkdirSync(`${world.home}/moved`);
  await call('relocate', { id, cwd: `${world.home}/moved` });
  await pickle.say('two\nRUN touch here');
  expect(existsSync(`${world.home}/moved/here`)).toBe(true);
  expect(Object.keys(settings().projects)).toEqual([world.project]);
});

test('a plan’s limit comes with its reset time, and a refused login with its cure', async () => {
  const { pickle, configure, world, card, id } = await setUpCodex();
  const resetsAt = Math.floor(Date.now() / 1000) + 7200;
  let status = 429;
  const headers = {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(resetsAt),
  };
  const body = JSON.stringify({ error: { type: 'usage_limit_reached', resets_at: resetsAt } });
  const server = createServer((request, response) => {
    request.resume().on('end', () => response.writeHead(status, headers).end(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onCleanup(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  configure((settings) => (settings.model_providers.scripted.base_url = url));
  await pickle.say('one');
  expect(await pickle.status()).toBe('limited');
  expect(new Date(card(id).limitResetsAt!).getTime()).toBe(resetsAt * 1000);
  status = 401;
  await pickle.say('two');
  expect(card(id).problem).toMatchObject({ kind: 'login' });
});

test.for(['launcher', 'binary'])(
  'killing the %s leaves nothing running, even unsandboxed',
  async (victim) => {
    const { pickle, world, runPid, id, restart } = await setUpCodex((settings) => {
      settings.sandbox_mode = 'danger-full-access';
    });
    // On a Node without this, the launcher stays in front of the binary.
    world.env.NODE_OPTIONS = `--require ${world.write('old-node.cjs', 'delete process.execve;')}`;
    await restart();
    await pickle.send('one\nRUN sleep 600 & sleep 601');
    await expect.poll(() => runningIn(world.project, 'sleep')).toHaveLength(2);
    const binary = (await runningIn(world.project, 'codex')).find(
      ({ parentPid }) => parentPid === runPid(id),
    )!;
    process.kill(victim === 'launcher' ? runPid(id) : binary.pid, 'SIGKILL');
    expect(await pickle.wait()).toMatchObject({ status: 'interrupted' });
    for (const name of ['sleep', 'codex'])
      await expect.poll(() => runningIn(world.project, name)).toEqual([]);
    await pickle.say('two');
    expect(await pickle.status()).toBe('completed');
  },
);

const answering = (result: object) =>
  `read _; echo '${JSON.stringify({ id: '0', result })}'; while read _; do :; done`;

test.for([
  ['missing', null, /not installed.*Install it/],
  ['too old', answering({ userAgent: 'pickle_hud/0.98.0 (Linux)' }), /too old.*Update it to 0\.177/],
  ['older than its server', 'test "$1" = --version && echo codex-cli 0.20.0; exit 1', /too old/],
  ['crashing', 'echo "Error: bad config.toml" >&2; exit 3', /exit code 3: Error: bad config.toml.*reinstall/],
  ['printing nonsense', 'echo "<html>"', /printed “<html>”.*reinstall/],
  ['answering nonsense', answering({ hello: 1 }), /makes no sense.*reinstall/],
  ['logged out', undefined, /not logged in. Run “codex login”/],
] as const)('a Codex that is %s is named with its cure, and the message waits', async ([, script, words]) => {
  const { pickle, world, configure, call, id, restart } = await setUpCodex();
  const { PATH } = world.env;
  const requireLogin = (required: boolean) =>
    configure(({ model_providers: { scripted } }) => (scripted.requires_openai_auth = required));
  if (script === undefined) requireLogin(true);
  else world.env.PATH = `${world.home}/bin`;
  if (script) chmodSync(world.write('bin/codex', `#!/bin/sh\n${script}\n`), 0o755);
  await restart();
  await pickle.say('hello');
  expect(await pickle.texts('error')).toEqual([expect.stringMatching(words)]);
  expect(await pickle.queued()).toEqual(['hello']);

  world.env.PATH = PATH;
  requireLogin(false);
  await restart();
  await call('retry', { id });
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
});

test('a turn of ours that was cut short before its prompt was written is not taken for a terminal’s', async () => {
  const { pickle, core, restart } = await setUpCodex();
  await pickle.say('one');
  const file = await pickle.file();
  await core().close();
  const lines = readFileSync(file, 'utf8').split(/(?<=\n)/);
  writeFileSync(file, lines.slice(0, lines.findIndex((line) => line.includes('task_started')) + 1).join(''));
  await restart();
  expect(await pickle.show()).toMatchObject({ status: 'interrupted', elsewhere: false });
});

test('a message is written and sent once after a sync tool has replaced the rollout with a copy', async () => {
  const { pickle, model } = await setUpCodex();
  await pickle.say('first');
  const file = await pickle.file();
  replaceFile(file, readFileSync(file));
  await pickle.say('second');
  expect(await pickle.show()).toMatchObject({ status: 'completed', queue: [] });
  expect(model.requests).toHaveLength(2);
  expect(await pickle.texts('user')).toEqual(['first', 'second']);
});
