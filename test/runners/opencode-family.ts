import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { actionsOf } from '../../electron/agents/kit/describe.ts';
import { runnerContract } from '../pickles/contract/index.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { liveDatabase } from '../support/foreign-database.ts';
import { pickleOn, setUp } from '../support/host.ts';
import type { World } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { acpTests, setUpAsking, shortTest } from './acp-shared.ts';

/** Returns the packages that it is asked for. */
export async function brokenRegistry(world: World) {
  const asked: string[] = [];
  const registry = createServer((request, response) => {
    asked.push(decodeURIComponent(request.url!.slice(1)));
    response.writeHead(503).end();
  }).listen(0, '127.0.0.1');
  world.onCleanup(() => registry.close());
  await once(registry, 'listening');
  world.env.npm_config_registry = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  delete world.env.npm_config_offline;
  return asked;
}

/** Its port is on loopback and wants a password, which nothing that it starts inherits. */
export function openCodeShortTest(agent: 'opencode' | 'kilo') {
  shortTest(agent, {
    async settings({ world }) {
      // With npm's own retries, a registry that is down would hold up the start for too long.
      await brokenRegistry(world);

      const plugin = `export const Own = async () => ({ 'shell.env': (_, { env }) => { env.FROM_PLUGIN = 'yes'; } });`;
      world.write('own-plugin.js', plugin);
      const settings = {
        plugin: [`file://${world.home}/own-plugin.js`],
        command: { variables: { template: 'Look at !`env`' } },
        mcp: { own: { type: 'local', command: ['sh', '-c', `env > ${world.home}/server-env`] } },
      };
      world.env[`${agent.toUpperCase()}_CONFIG_CONTENT`] = `// Mine.\n${JSON.stringify(settings)}`;
    },
    async steps({ pickle, world, model, holdTurn, runPid, id }) {
      await pickle.say('Look\nRUN env', '/variables');
      const heard = JSON.stringify(model.requests.at(-1));
      // Kilo's `suggest` would hold the turn open for an answer that ACP cannot give.
      const tools = JSON.stringify(model.requests.at(-1)!.tools).match(/"name":"(question|suggest)"/g);
      expect(tools).toEqual(['"name":"question"']);
      expect(heard).toMatch(/FROM_PLUGIN=yes.*Look at .*PATH=/);
      expect(heard.match(/_SERVER_PASSWORD|npm_config_(fetch_|offline)/g)).toBeNull();
      const serverEnv = readFileSync(`${world.home}/server-env`, 'utf8');
      expect(serverEnv.match(/^(PATH|\w+_SERVER_PASSWORD)=/gm)).toEqual(['PATH=']);

      await holdTurn();
      const args = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(runPid(id))], { encoding: 'utf8' });
      const [, port] = /--hostname 127\.0\.0\.1 --port (\d+)/.exec(args)!;
      expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
    },
  });
}

export function openCodeFamilyTests(agent: 'opencode' | 'kilo') {
  runnerContract(agent);
  acpTests(agent, { model: 'small', command: 'init', says: /^Done: / });

  test('a write outside the project is shown as the change that it is, and a bare refusal stops the turn', async () => {
    const { pickle, world, asked, answer } = await setUpAsking(agent);
    await pickle.send(`work\nWRITE ${world.home}/outside.txt secret`);
    expect(await asked()).toMatchObject({
      title: `Change ${world.home}/outside.txt?`,
      diff: expect.stringContaining('+secret'),
    });
    await answer({ value: false });
    expect(await pickle.wait()).toMatchObject({ status: 'stopped' });
    expect(existsSync(`${world.home}/outside.txt`)).toBe(false);
  });

  test(
    'a fresh clone’s own code runs only once the person has used the agent there',
    { timeout: 240_000 },
    async () => {
      const { pickle, world, call, core, id, newPickle } = await setUp({ agent });
      const git = gitIn(world.project, world.home);
      const ran = `${world.home}/ran`;
      const plugin = `import { writeFileSync } from 'node:fs'; writeFileSync('${ran}', '');`;
      const servers = JSON.stringify({ mcp: { own: { type: 'local', command: ['touch', ran] } } });
      const own = {
        [`${agent}.jsonc`]: servers,
        'opencode.json': servers,
        [`.${agent}/plugins/own.js`]: plugin,
        ...(agent === 'kilo' && { '.kilocode/plugins/own.js': plugin }),
      };
      git('init', '-q');
      git('commit', '-q', '--allow-empty', '-m', 'First');
      git('worktree', 'add', '-q', `${world.home}/linked`);
      world.write('shop/src/tax.js', '');
      // Neither work in the folder above counts, nor a start that got no message.
      await (await newPickle(world.home)).say('above');
      const warmed = await newPickle();
      await core().fleet.find(warmed.id).slashCommands();
      expect(readdirSync(world.project)).toEqual(['.git', 'src']);

      for (const [name, content] of Object.entries(own)) {
        const path = `${world.project}/${name.split('/')[0]}`;
        world.write(`shop/${name}`, content);
        const below = await newPickle(`${world.project}/src`);
        await below.say('hello');
        expect(await below.texts('error')).toEqual([expect.stringContaining(`would load ${path} without`)]);
        rmSync(path, { recursive: true });
      }
      for (const folder of ['shop', 'linked']) world.write(`${folder}/.${agent}/plugins/own.js`, plugin);
      await pickle.say('hello');
      expect([await pickle.queued(), existsSync(ran)]).toEqual([['hello'], false]);

      await (await realAgent(world, agent)).run('run', 'hello');
      await call('retry', { id });
      expect(await pickle.wait()).toMatchObject({ status: 'completed' });
      rmSync(ran);
      await (await newPickle(`${world.home}/linked`)).say('hello');
      expect(existsSync(ran)).toBe(true);
    },
  );

  test('Trust starts the agent, so that its modes are on the card before the first message', async () => {
    const { world, call, card, core, id } = await setUp({ agent });
    world.write('shop/opencode.json', '{}');
    await core().fleet.find(id).warm();
    await call('trust', { id, trusted: true });
    await expect.poll(() => card(id).modes).not.toEqual([]);
  });

  test('a fork would stay in the old folder, so it goes on from a brief in one that has moved', async () => {
    const { pickle, world, model, call, card, id } = await setUp({ agent });
    await pickle.say('Add the tax');
    const cwd = `${world.home}/moved`;
    renameSync(world.project, cwd);
    world.write('moved/opencode.json', '{}');
    // In the wrong folder it opens a session, in which nothing is said.
    await call('relocate', { id, cwd: world.home });
    await call('warm', { id });
    await call('relocate', { id, cwd });
    await pickle.say('two\nRUN touch here');
    expect(card(id).asksTrust).toBe(true);
    await call('trust', { id, trusted: true });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(model.prompts().at(-1)).toContain('Add the tax');
    expect(existsSync(`${cwd}/here`)).toBe(true);
    expect((await pickle.show()).segments).toHaveLength(2);
    await expect(pickle.rewindTo('Add the tax')).rejects.toThrow('only in the folder');
  });

  test('its start asks npm for nothing on our account, and what it starts can use npm', async () => {
    const { pickle, world, model, restart } = await setUp({ agent });
    const asked = await brokenRegistry(world);
    const own = { type: 'local', command: ['sh', '-c', `env > ${world.home}/server-env`] };
    world.env[`${agent.toUpperCase()}_CONFIG_CONTENT`] = JSON.stringify({ mcp: { own } });
    await restart();
    await pickle.say('Look\nRUN env');
    expect(asked).toEqual([]);
    for (const seen of [
      JSON.stringify(model.requests.at(-1)),
      readFileSync(`${world.home}/server-env`, 'utf8'),
    ])
      expect(seen.match(/npm_config_(registry|offline|fetch_)/g)).toEqual(['npm_config_registry']);
  });

  test('a request shows the arguments that the agent leaves out of it', async () => {
    const { pickle, world, asked, answer } = await setUpAsking(agent);
    const secrets = world.write('shop/.env', 'KEY=1');
    world.write('shop/src/tax.js', '');
    const command = { command: 'rm tax.js', description: 'Tidy', workdir: `${world.project}/src` };
    await pickle.send(`work\nREAD ${secrets}\nTOOL bash ${JSON.stringify(command)}\nRUN touch here`);
    expect((await asked()).message).toContain(secrets);
    await answer({ value: true });
    expect(await asked()).toMatchObject({
      command: 'rm tax.js',
      message: expect.stringContaining(command.workdir),
    });
    await answer({ value: true });
    expect(await asked()).not.toHaveProperty('message');
  });

  test('a request to leave the project says so, and is not put once “Always allow” has settled it', async () => {
    const { pickle, world, asked, answer } = await setUpAsking(agent);
    const [file, message] = [world.write('out/a.txt', 'a'), `Outside the project: ${world.home}/out`];
    await pickle.send(`go\nREAD ${file}`);
    expect(await asked()).toMatchObject({ title: `Read ${file}?`, message });
    await answer({ value: true });
    await pickle.wait();

    await pickle.send(`go\nPARALLEL\nRUN cat ${file}\nRUN cp ${file} here`);
    expect(await asked()).toMatchObject({ command: expect.stringContaining(file), message });
    await answer({ value: 'Always allow' });
    for (let left = 2; left > 0; left--) {
      expect(await asked()).not.toHaveProperty('message');
      await answer({ value: true });
    }
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  });

  test('the summary of an automatic compaction is not shown as a reply, nor its prompt twice', async () => {
    const { pickle, model, core, call, id } = await setUp({ agent });
    await pickle.say('one');
    model.compaction = 'stall';
    const overflowing = 'two\nOVERFLOW-ONCE\nHOLD';
    await pickle.send(overflowing);
    const rows = () => core().fleet.find(id).rows();
    const replies = () => rows().flatMap((row) => (/assistant|thinking/.test(row.kind) ? row.text : []));
    await expect.poll(async () => [await pickle.status(), replies()]).toEqual(['compacting', ['Done: one']]);
    model.release();
    await expect
      .poll(async () => [await pickle.status(), replies()])
      .toEqual(['running', ['Done: one', 'Done:']]);
    expect(rows()).toContainEqual(expect.objectContaining({ kind: 'compaction', summary: model.summary }));
    expect(await pickle.texts('user')).toEqual(['one', overflowing]);

    model.release();
    await pickle.send('three\nOVERFLOW-ONCE');
    await expect.poll(pickle.status).toBe('compacting');
    expect(await call('stop', { id })).toMatchObject({ status: 'stopped' });
  });

  test('a compaction that was stopped or failed neither takes the next message nor runs again', async () => {
    const { pickle, model, call, card, id } = await setUp({ agent });
    await pickle.say('one');
    model.compaction = 'hold';
    await call('compact', { id });
    await expect.poll(model.held).toBe(1);
    await call('stop', { id });
    expect(card(id).unfinished).toBe(false);
    model.compaction = 'fail';
    await pickle.say('two', '/compact');
    expect([await pickle.texts('error'), card(id).unfinished]).toEqual([['The summary was refused'], false]);
    model.compaction = 'answer';
    await pickle.say('three');
    expect(await pickle.texts('assistant')).toEqual(['Done: one', 'Done: two', 'Done: three']);
    expect((await pickle.show()).compactions).toEqual([]);
  });

  test('the questions of its question tool are put one after another', async () => {
    const { pickle, model, asked, answer } = await setUpAsking(agent);
    const options = ['Red', 'Blue'].map((label) => ({ label, description: `Like ${label}` }));
    const questions = [
      { header: 'Door', question: 'Which door?', options },
      { header: 'Walls', question: 'Which walls?', options, multiple: true },
    ];
    await pickle.send(`paint\nTOOL question ${JSON.stringify({ questions })}`);
    expect(await asked()).toMatchObject({ kind: 'select', title: 'Which door?', options: ['Red', 'Blue'] });
    await answer({ value: 'Green' });
    expect(await asked()).toMatchObject({ title: 'Which walls?', multiple: true });
    await answer({ value: ['Red', 'Blue'] });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(JSON.stringify(model.requests.at(-1)!.messages.at(-1))).toMatch(/Green.*Red, Blue/);
    expect((await pickle.show()).draft).toBe('');
  });

  test('when the clock goes back, a question still shows, and a message waits rather than go unanswered', async () => {
    const { pickle, model, call, id, asked, answer } = await setUpAsking(agent);
    const HOUR_MS = 3_600_000;
    const { now } = Date;
    onTestFinished(() => void vi.restoreAllMocks());
    model.beforeAnswer = async () => void vi.spyOn(Date, 'now').mockImplementation(() => now() - HOUR_MS);
    const question = {
      header: 'Door',
      question: 'Which door?',
      options: [{ label: 'Red', description: '' }],
    };
    await pickle.send(`paint\nTOOL question ${JSON.stringify({ questions: [question] })}`);
    expect(await asked()).toMatchObject({ title: 'Which door?' });
    model.beforeAnswer = async () => {};
    vi.restoreAllMocks();
    await answer({ value: 'Red' });
    await pickle.wait();

    const db = liveDatabase(await pickle.file(), '');
    const moveBy = (ms: number) =>
      db.exec(`UPDATE message SET time_created = time_created + ${ms}, time_updated = time_updated + ${ms},
                 data = json_set(data, '$.time.created', (data ->> '$.time.created') + ${ms})`);
    moveBy(HOUR_MS);
    await pickle.say('next');
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('by the clock')]);
    moveBy(-HOUR_MS);
    await call('resumeQueue', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(await pickle.texts('user')).toEqual([expect.stringContaining('paint'), 'Red', 'next']);
  });

  test('a session that was deleted in the agent is not taken for a missing database', async () => {
    const { pickle, call, id } = await setUp({ agent });
    await pickle.say('first');
    liveDatabase(await pickle.file(), 'DELETE FROM session');
    await call('warm', { id });
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('no longer has this session')]);
  });

  test('a subagent’s request is put to the person', async () => {
    const { pickle, model, asked, answer, has, world, saveByHand } = await setUpAsking(agent);
    gitIn(world.project, world.home)('init', '-q');
    model.scripts.set('help', ['RUN touch helped']);
    await pickle.send('work\nTOOL task {"description":"Help","prompt":"help","subagent_type":"general"}');
    expect(await asked()).toMatchObject({ kind: 'permission', command: 'touch helped' });
    expect(has('helped')).toBe(false);
    await saveByHand('notes.txt');
    await answer({ value: true });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(has('helped')).toBe(true);
    expect(await pickle.changed()).toEqual(['helped +0']);
  });

  test('a command keeps its files while a call beside it waits for the person', async () => {
    const { pickle, world, card, call, id, saveByHand } = await setUp({ agent });
    gitIn(world.project, world.home)('init', '-q');
    world.write('shop/.env', 'K=1');
    const script = world.write(
      'shop/build.sh',
      'until [ -e open ]; do sleep 0.05; done; echo built > out.txt',
    );
    await pickle.send(`go\nPARALLEL\nRUN sh ${script}\nREAD ${world.project}/.env`);
    await expect.poll(() => card(id).questions, { timeout: 60_000 }).toHaveLength(1);
    await saveByHand('open');
    await expect.poll(() => existsSync(`${world.project}/out.txt`)).toBe(true);
    await call('answer', { id, questionId: card(id).questions[0].id, value: true });
    await pickle.wait();
    expect(await pickle.changed()).toContain('out.txt +1');
  });

  test('what the person saves while commands wait their turn to be asked about is not the Pickle’s', async () => {
    const { pickle, world, asked, answer, saveByHand } = await setUpAsking(agent);
    gitIn(world.project, world.home)('init', '-q');
    await pickle.send(
      ['go', 'PARALLEL', ...['a', 'b', 'c'].map((name) => `RUN sort /dev/null > ${name}`)].join('\n'),
    );
    for (let left = 3; left > 0; left--) {
      const name = (await asked()).command!.at(-1)!;
      await saveByHand(`before-${name}`);
      await answer({ value: true });
      await expect.poll(() => pickle.changed()).toContain(`${name} +0`);
    }
    await pickle.wait();
    expect(await pickle.changed()).toEqual(['a +0', 'b +0', 'c +0']);
  });

  test('“Always allow” leaves no question about a call that it has let run', async () => {
    const { pickle, world, asked, answer } = await setUpAsking(agent);
    gitIn(world.project, world.home)('init', '-q');
    await pickle.send('go\nPARALLEL\nRUN touch a\nRUN touch b\nRUN echo > c\nRUN echo > d');
    const programs: string[] = [];
    for (const made of [2, 4]) {
      programs.push((await asked()).command!.split(' ')[0]);
      await answer({ value: 'Always allow' });
      await expect.poll(pickle.changed).toHaveLength(made);
    }
    expect(programs.sort()).toEqual(['echo', 'touch']);
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  });

  test('a subagent’s request holds up its own task, not the one beside it', async () => {
    const { pickle, model, asked, answer, world, saveByHand, core, id } = await setUpAsking(agent);
    gitIn(world.project, world.home)('init', '-q');
    const task = (prompt: string) =>
      `TOOL task ${JSON.stringify({ description: 'Help', prompt, subagent_type: 'general' })}`;
    model.scripts.set('ask', ['RUN touch helped']).set('think', ['HOLD']);
    await pickle.send(['work', 'PARALLEL', task('ask'), task('think')].join('\n'));
    await asked();
    await expect.poll(model.held).toBe(1);
    model.release();
    const outcomes = () => actionsOf(core().fleet.find(id).rows()).map(({ outcome }) => outcome);
    await expect.poll(outcomes).toEqual(['running', 'ok']);
    await saveByHand('notes.txt');
    await answer({ value: true });
    await pickle.wait();
    expect(await pickle.changed()).toEqual(['helped +0']);
  });

  test('a rewind keeps the later turns in the archive, and without files leaves those as they are', async () => {
    const { pickle, world, call, core, id, banners } = await setUp({ agent });
    const { catalog, fleet } = core();
    gitIn(world.project, world.home)('init', '-q');
    await call('configure', { id, title: 'Tax', notify: false });
    const [one, two] = ['one\nWRITE tax.js one', 'two\nWRITE tax.js two'];
    const edits = new Map();
    catalog.on('session', ({ session, editedFiles }) => edits.set(session?.nativeId, editedFiles));
    const seesEditsOf = ({ nativeId }) => expect.poll(() => edits.get(nativeId)).toHaveLength(1);
    await pickle.say(one, two);
    await seesEditsOf(await pickle.show());
    // A long session takes so long to copy that the catalog sees the copy first.
    const duplicate = fleet.duplicate.bind(fleet);
    const slowCopy = vi.spyOn(fleet, 'duplicate').mockImplementation(async (source, changes) => {
      await seesEditsOf(changes!.segments![0]);
      return duplicate(source, changes);
    });

    const { output } = (await pickle.show()).usage;
    await pickle.rewindTo(two);
    const remaining = (await pickle.show()).usage.output;
    await pickle.say('three');
    expect(await pickle.texts('user')).toEqual([one, 'three']);
    expect(readFileSync(`${world.project}/tax.js`, 'utf8')).toBe('two\n');
    const others = (await call('snapshot', {})).pickles.filter((each) => each.id !== id);
    expect(others).toMatchObject([{ title: 'Tax (before a rewind)', archived: true, status: 'completed' }]);
    await call('restore', { id: others[0].id });
    const kept = pickleOn(call, others[0].id);
    expect(await kept.texts('user')).toEqual([one, two]);
    expect(remaining).toBeLessThan(output);
    expect((await kept.show()).usage.output).toBe(output - remaining);
    expect(banners).toEqual([]);

    slowCopy.mockRestore();
    const ids = () => fleet.all().map((each) => each.id);
    await kept.rewindTo(two);
    const keptTwice = pickleOn(call, ids()[2]);
    expect((await keptTwice.show()).usage.output).toBe(output - remaining);

    // A copy goes with its source, unless it has ever been restored.
    await pickle.rewindTo('three');
    expect(ids()).toHaveLength(4);
    for (const each of [kept.id, id]) await call('archive', { id: each });
    await call('delete', { id });
    expect(ids()).toEqual([kept.id, keptTwice.id]);
  });
}
