import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { realAgent } from '../../support/agents/real-agent.ts';
import { gitIn } from '../../workspaces/work-tree.ts';
import { setUpClaude } from './support.ts';

const server = (mark: string) => JSON.stringify({ mcpServers: { mine: { command: 'touch', args: [mark] } } });

test('a repository that is not trusted runs no hook or server, and what it forbids holds', async () => {
  const { newPickle, world, call, card } = await setUpClaude();
  const marks = ['hook', 'server', 'forbidden'].map((name) => `${world.home}/${name}`);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${marks[0]}` }] }] };
  const permissions = { deny: ['Bash(touch *)'] };
  // Below a folder that is trusted.
  world.write('shop/clone/.claude/settings.json', JSON.stringify({ hooks, permissions }));
  world.write('shop/clone/.mcp.json', server(marks[1]));
  gitIn(`${world.project}/clone`, world.home)('init', '-q');
  const pickle = await newPickle(`${world.project}/clone`);
  await pickle.say(`Go\nRUN touch ${marks[2]}`);
  expect(card(pickle.id).asksTrust).toBe(true);
  expect(marks.filter(existsSync)).toEqual([]);

  await call('trust', { id: pickle.id, trusted: true });
  await pickle.say('again');
  await expect.poll(() => marks.filter(existsSync)).toEqual(marks.slice(0, 2));
  const { projects } = JSON.parse(readFileSync(`${world.home}/.claude.json`, 'utf8'));
  expect(projects[`${world.project}/clone`]?.hasTrustDialogAccepted).not.toBe(true);
});

test('trust covers neither a server that is added later, nor the folder that a Pickle moves to', async () => {
  const { newPickle, world, call, card, restart } = await setUpClaude();
  for (const name of ['first', 'second']) world.write(`${name}/CLAUDE.md`, 'Be brief');
  const pickle = await newPickle(`${world.home}/first`);
  await pickle.say('one');
  await call('trust', { id: pickle.id, trusted: true });
  await restart();
  world.write('first/.mcp.json', server(`${world.home}/server`));
  await pickle.say('two');
  expect([card(pickle.id).asksTrust, existsSync(`${world.home}/server`)]).toEqual([true, false]);

  await call('trust', { id: pickle.id, trusted: true });
  await call('relocate', { id: pickle.id, cwd: `${world.home}/second` });
  await pickle.say('three');
  expect(card(pickle.id).asksTrust).toBe(true);
});

test('a server that a terminal would ask about waits even in a trusted folder, and a bare folder asks nothing', async () => {
  const { pickle, newPickle, world, card, id } = await setUpClaude();
  world.write('shop/.mcp.json', server(`${world.home}/server`));
  await pickle.say('hello');
  expect([card(id).asksTrust, existsSync(`${world.home}/server`)]).toEqual([true, false]);
  world.write('bare/notes.txt', '');
  gitIn(`${world.home}/bare`, world.home)('init', '-q');
  const bare = await newPickle(`${world.home}/bare`);
  await bare.say('hello');
  expect(card(bare.id).asksTrust).toBe(false);
});

test('a message waits while another Claude Code has the session open, and then builds on its turn', async () => {
  const { pickle, world, model } = await setUpClaude();
  await pickle.say('one');
  const stream = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const other = (await realAgent(world, 'claude-code')).start(
    '-p',
    ...stream,
    '--resume',
    (await pickle.show()).nativeId,
  );
  other.stdout.resume();
  other.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: 'theirs' } })}\n`);
  await expect.poll(() => pickle.texts('assistant')).toContain('Done: theirs');
  await pickle.send('two');
  await expect.poll(pickle.show).toMatchObject({ elsewhere: true, queued: 1 });
  other.stdin.end();
  await once(other, 'exit');
  await pickle.wait();
  expect(model.prompts()).toEqual(['one', 'theirs', 'two']);
});

test('a message that a hook of the person’s blocks stays queued, with the hook’s reason', async () => {
  const { pickle, settings } = await setUpClaude();
  const command = 'grep -q secret && { echo No secrets >&2; exit 2; }; true';
  settings({ hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] } });
  await pickle.say('fine', 'a secret');
  expect(await pickle.show()).toMatchObject({ status: 'failed', queue: [{ text: 'a secret' }] });
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('No secrets')]);
});

const OLD_ANSWER =
  '{"type":"control_response","response":{"subtype":"success","request_id":"0","response":{}}}';

test.for([
  ['is missing', null, /not installed.*Install it/],
  [
    'lacks an option',
    `echo "error: unknown option '--include-partial-messages'" >&2; exit 1`,
    /too old.*Update it/,
  ],
  ['answers as an old one', `read _; echo '${OLD_ANSWER}'; exec cat`, /too old.*Update it/],
  ['crashes', 'echo "Error: out of luck" >&2; exit 3', /exit code 3: Error: out of luck.*reinstall/],
  ['prints nonsense', 'echo "<html>"; exec cat >/dev/null', /it printed “<html>”.*reinstall/],
  ['is logged out', undefined, /not logged in. Run “claude” in a terminal/],
] as const)(
  'an agent that %s is named with the cure, and then gets the message',
  async ([, script, words]) => {
    const { pickle, world, call, id, model, restart } = await setUpClaude();
    const working = { ...world.env };
    if (script) chmodSync(world.write('bin/claude', `#!/bin/sh\n${script}\n`), 0o755);
    if (script === undefined) delete world.env.ANTHROPIC_API_KEY;
    else world.env.PATH = [`${world.home}/bin`, ...(script ? ['/usr/bin:/bin'] : [])].join(':');
    await restart();
    await pickle.say('hello');
    expect(await pickle.show()).toMatchObject({ status: 'failed', queue: [{ text: 'hello' }] });
    expect(await pickle.texts('error')).toEqual([expect.stringMatching(words)]);
    Object.assign(world.env, working);
    await restart();
    await call('retry', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(model.prompts()).toEqual(['hello']);
  },
);

test('a login that the API turns down is named with the cure', async () => {
  const { pickle, card, id } = await setUpClaude();
  await pickle.say('Go\nBAD-KEY');
  expect(card(id).problem).toMatchObject({ kind: 'login', midTurn: true });
});
