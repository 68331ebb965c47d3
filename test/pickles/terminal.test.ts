import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { setUp } from '../support/host.ts';

test('the resume command works from a hostile path, and the card continues after its turns', async () => {
  const { pickle, call, id, world, model, core } = await setUp({
    project: `it's $(touch pwned) "a" \\ 폴더`,
  });
  await expect(call('resumeCommand', { id })).rejects.toThrow('There is no session file yet.');
  await pickle.say('from the card');
  await world.paste(`${await call('resumeCommand', { id })} --print 'from the terminal'`).exited;

  // Seen through the watcher alone: nothing here asks for a read.
  await expect.poll(() => core().fleet.find(id).summary().preview).toBe('Done: from the terminal');
  await pickle.say('card again');
  expect(model.prompts()).toEqual(['from the card', 'from the terminal', 'card again']);
  expect(existsSync(`${world.home}/pwned`)).toBe(false);
});

async function midTurnElsewhere() {
  const context = await setUp();
  const { pickle, call, id, world, model } = context;
  await pickle.say('first');
  const terminal = world.paste(`${await call('resumeCommand', { id })} --print $'terminal\\nHOLD'`);
  await expect.poll(model.held).toBe(1);
  await expect.poll(() => call('summary', { id })).toMatchObject({ status: 'running', elsewhere: true });
  await pickle.send('mine');
  expect(await pickle.show()).toMatchObject({ queue: [{ text: 'mine' }], queuePaused: false });
  return { ...context, terminal };
}

test('input waits while the other Pi is mid-turn, which we cannot stop or rewind', async () => {
  const { pickle, call, id, model, world } = await midTurnElsewhere();
  const waiting = world.own(
    spawn(process.execPath, [appFile('dist', 'pickle.cjs'), 'wait', id], { env: world.env }),
  );
  expect(String(await once(waiting.stderr, 'data'))).toContain('Another program has this session open');
  await expect(call('stop', { id })).rejects.toThrow('Another program is running this session.');
  await expect(pickle.rewindTo('first')).rejects.toThrow('Another program is running this session.');
  model.release();
  await pickle.wait();
  expect(await pickle.texts('assistant')).toEqual(['Done: first', 'Done: terminal', 'Done: mine']);
});

test('input goes ahead when the other Pi is killed', async () => {
  const { pickle, terminal } = await midTurnElsewhere();
  terminal.child.kill('SIGKILL');
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
});

test('a writer that cannot be identified is waited for until the person takes over', async () => {
  const { pickle, call, id } = await setUp();
  await pickle.say('first');
  const { file, messages } = await pickle.show();
  const message = { role: 'user', content: 'from a container', timestamp: Date.now() };
  appendFileSync(
    file!,
    `${JSON.stringify({ type: 'message', id: 'far', parentId: messages[1].id, timestamp: new Date(), message })}\n`,
  );
  await pickle.send('mine');
  await expect.poll(() => call('summary', { id })).toMatchObject({ elsewhere: true, queued: 1 });
  await call('takeOver', { id });
  await pickle.wait();
  expect(await pickle.texts('user')).toEqual(['first', 'from a container', 'mine']);
});

/** A `plain` Pi lacks the extension that the resume command gives it. */
async function besideTerminal({ plain = false } = {}) {
  const context = await setUp();
  const { pickle, world } = context;
  await pickle.say('first');
  const session = plain ? ['--continue'] : ['--session', await pickle.file()];
  const args = [appFile('dist', 'pi-entry.js'), '--mode', 'rpc', ...session];
  world.write(
    '.pi/agent/extensions/back.js',
    `export default (pi) => pi.registerCommand('back', { handler: (id, context) => context.navigateTree(id) });`,
  );
  const other = world.own(spawn(process.execPath, args, { env: world.env, cwd: world.project }));
  const request = async (command: object) => {
    other.stdin.write(`${JSON.stringify(command)}\n`);
    await new Promise((resolve) => other.stdout.on('data', resolve));
  };
  await request({ type: 'get_state' });
  return { ...context, type: (message: string) => request({ type: 'prompt', message }) };
}

test('a terminal that stayed open takes in what the card has sent and rewound', async () => {
  const { pickle, model, type } = await besideTerminal();
  await pickle.say('marmalade', 'dropped');
  await pickle.rewindTo('dropped');
  await type('next');
  await expect.poll(() => pickle.texts('assistant')).toContain('Done: next');
  expect(model.prompts()).toEqual(['first', 'marmalade', 'next']);
  expect(await pickle.texts('user')).toEqual(['first', 'marmalade', 'next']);
});

test('a turn sent from the card stays when a terminal that never saw it goes on', async () => {
  const { pickle, call, id, world, model, type } = await besideTerminal({ plain: true });
  await pickle.say('marmalade');
  await type('stale');
  await expect
    .poll(() => pickle.texts('assistant'))
    .toEqual(['Done: first', 'Done: marmalade', 'Done: stale']);
  expect(await pickle.texts('system')).toEqual([expect.stringContaining('had not seen')]);
  expect(await world.json('search', 'marmalade')).toMatchObject([{ id }]);
  expect((await world.json('handoff', id, '--stdout')).text).toContain('marmalade');
  await world.paste(`${await call('resumeCommand', { id })} --print resumed`).exited;
  expect(model.prompts()).toEqual(['first', 'marmalade', 'stale', 'resumed']);
  await pickle.say('last');
  expect(model.prompts()).toEqual(['first', 'marmalade', 'stale', 'resumed', 'last']);
});

test('turns that the card and a terminal run at once both stay, each in one piece', async () => {
  const { pickle, model, holdTurn, type } = await besideTerminal();
  await holdTurn('card');
  await type('stale');
  await expect.poll(() => pickle.texts('assistant')).toContain('Done: stale');
  model.release();
  await pickle.wait();
  await pickle.say('last');
  expect(await pickle.texts('assistant')).toEqual(['Done: first', 'Done: card', 'Done: stale', 'Done: last']);
  expect(model.prompts()).toEqual(['first', 'card\nHOLD', 'stale', 'last']);
});

test('a rewind made in the terminal stays a rewind', async () => {
  const { pickle, call, id, type } = await besideTerminal();
  await type(`/back ${(await pickle.show()).messages[0].id}`);
  await type('instead');
  await expect.poll(() => pickle.texts('assistant')).toEqual(['Done: instead']);
  expect((await call('history', { id })).branches).toMatchObject([{ text: 'first' }]);
});

test('after a damaged line the model is still sent all that the card shows', async () => {
  const { pickle, restart, model } = await setUp();
  await pickle.say('one', 'two', 'three');
  const file = await pickle.file();
  writeFileSync(file, readFileSync(file, 'utf8').replace(/Done: two.*/, ''));
  await restart();
  await pickle.say('four');
  expect(model.prompts()).toEqual(['one', 'two', 'three', 'four']);
});

test('a torn last line is passed over, and a deleted file is reported', async () => {
  const { pickle, restart, model } = await setUp();
  await pickle.say('first');
  const file = await pickle.file();
  appendFileSync(file, '{"type":"message","id":"torn');
  await restart();
  await pickle.say('second');
  expect(model.prompts()).toEqual(['first', 'second']);
  expect((await pickle.show()).skippedRecords).toBe(1);

  rmSync(file);
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('is gone')]);
  await pickle.say('afresh');
  expect((await pickle.show()).messages.map(({ text }) => text)).toEqual(['afresh', 'Done: afresh']);
});
