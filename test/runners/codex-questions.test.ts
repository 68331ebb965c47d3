import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { typedCommand } from '../../electron/agents/codex/run/items.ts';
import { askForServer, askToRun } from '../../electron/agents/codex/run/questions.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { escalated, setUpCodex } from './codex-support.ts';

test('a command waits for the person, who can refuse it with a reason, allow it once or always', async () => {
  const { pickle, world, question, answer, heard, rows, call, id, saveByHand } = await setUpCodex();
  gitIn(world.project, world.home)('init', '-q');
  const command = `echo "$HOME" 'it''s' | sort > 'a b'`;
  await pickle.send(`one\n${escalated(command)}`);
  expect(await question()).toMatchObject({ kind: 'permission', command, message: 'It needs the disk.' });
  await saveByHand('before-refusing');
  await call('keepMessage', { field: 'reason', id, text: 'Not in that folder' });
  await answer({ value: false, reason: 'Not in that folder', fromField: 'reason' });
  await call('moveToDraft', { field: 'reason' });
  await pickle.wait();
  expect((await pickle.show()).draft).toBe('');
  expect(existsSync(`${world.project}/a b`)).toBe(false);
  expect(heard()).toContain('Not in that folder');
  expect(rows()).toContainEqual(
    expect.objectContaining({
      kind: 'user',
      text: 'Not in that folder',
      answers: `exec_command: ${command}`,
    }),
  );

  await pickle.send(`two\n${escalated(command)}`);
  await question();
  await saveByHand('before-allowing');
  await answer({ value: true });
  await pickle.wait();
  expect(await pickle.changed()).toEqual(['a b +1']);

  await pickle.send(`three\n${escalated('touch c', { prefix_rule: ['touch'] })}`);
  const { options } = await question();
  expect(options).toEqual(['Always allow commands that start with “touch”']);
  await answer({ value: options![0] });
  await pickle.wait();
  await pickle.say(`four\n${escalated('touch d')}`);
  expect(existsSync(`${world.project}/d`)).toBe(true);
});

test('a command that is running keeps its files while a question is open', async () => {
  const { pickle, world, question, answer, saveByHand, call, id } = await setUpCodex();
  gitIn(world.project, world.home)('init', '-q');
  const cmd = 'until [ -e ../open ] || [ ! -d "$PWD" ]; do sleep 0.05; done; touch built';
  const running = `TOOL exec_command ${JSON.stringify({ cmd, yield_time_ms: 250 })}`;
  const questions = [
    { id: 'q', header: 'Unit', question: 'Unit?', options: [{ label: 'Cents', description: '' }] },
  ];
  await call('setMode', { id, mode: 'plan' });
  await pickle.send(`Build\n${running}\nTOOL request_user_input ${JSON.stringify({ questions })}`);
  await question();
  await saveByHand('../open');
  await expect.poll(pickle.changed).toEqual(['built +0']);
  await answer({ value: 'Cents' });
});

test('only a system shell is left out of a command', () => {
  expect(typedCommand('/bin/zsh -lc ls')).toBe('ls');
  for (const whole of ['./tools/bash -c ls', '/bin/bash -c ls extra'])
    expect(typedCommand(whole)).toBe(whole);
});

test('an edit shows its diff, and Stop refuses it', async () => {
  const { pickle, world, question, answer, call, id, card } = await setUpCodex();
  const file = world.write('shop/tax.js', 'old\n');
  await call('setMode', { id, mode: ':read-only' });
  await pickle.send('one\nEDIT tax.js old new');
  expect(await question()).toMatchObject({ message: file, diff: '@@ -1 +1 @@\n-old\n+new' });
  expect(await call('stop', { id })).toMatchObject({ status: 'stopped' });
  expect(card(id).questions).toEqual([]);
  expect(readFileSync(file, 'utf8')).toBe('old\n');

  await pickle.send('two\nEDIT tax.js old new');
  await answer({ value: (await question()).options![0] });
  await pickle.wait();
  await pickle.say('three\nEDIT tax.js new newer');
  expect(readFileSync(file, 'utf8')).toBe('newer\n');
});

test('in plan mode, questions come one by one, and the queue waits for the verdict on the plan', async () => {
  const { pickle, model, question, answer, call, id, card, heard } = await setUpCodex();
  const options = [
    { label: 'Cents', description: 'Whole numbers' },
    { label: 'Euros', description: 'Decimals' },
  ];
  const questions = ['Which unit?', 'And for tax?'].map((text, index) => ({
    ...{ id: `q${index}`, header: 'Unit', question: text, options, isSecret: index === 1 },
  }));
  model.replies.set('Plan it', '<proposed_plan>\n# Tax\n- Add it\n</proposed_plan>');
  model.replies.set('Shorter', '<proposed_plan>\n# Tax\n</proposed_plan>');
  await call('setMode', { id, mode: 'plan' });
  await pickle.send(`Plan it\nTOOL request_user_input ${JSON.stringify({ questions })}`);
  await pickle.send('afterwards', 'followUp');
  expect(await question()).toMatchObject({
    ...{ kind: 'select', title: 'Which unit?', takesText: true },
    ...{ options: ['Cents', 'Euros'], descriptions: ['Whole numbers', 'Decimals'] },
  });
  await answer({ value: 'Whole pence' });
  expect(await question()).toMatchObject({ title: 'And for tax?', secret: true });
  await answer({ value: 'Basis points' });
  expect(await question()).toMatchObject({ kind: 'plan', message: '# Tax\n- Add it' });
  expect(heard()).toContain('Basis points');
  await answer({ value: false, reason: 'Shorter' });
  expect(await question()).toMatchObject({ kind: 'plan', message: '# Tax' });
  await answer({ value: true });
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  expect(model.prompts().slice(1)).toEqual(['Shorter', 'Implement the plan.', 'afterwards']);
  expect(card(id).mode).toBe('default');
  expect((await pickle.show()).draft).toBe('');
});

test('the answers to several questions return to the draft if Codex dies before it has them', async () => {
  const { pickle, question, answer, call, id, runPid } = await setUpCodex();
  const options = ['Cents', 'Euros'].map((label) => ({ label, description: label }));
  const questions = ['Unit?', 'Tax?'].map((text) => ({ id: text, header: text, question: text, options }));
  await call('setMode', { id, mode: 'plan' });
  await pickle.send(`Plan it\nTOOL request_user_input ${JSON.stringify({ questions })}`);
  await answer({ value: 'Pence' });
  await question();
  const group = -runPid(id);
  process.kill(group, 'SIGSTOP');
  await answer({ value: 'Points' });
  process.kill(group, 'SIGKILL');
  await expect.poll(async () => (await pickle.show()).draft.split(/\s+/).sort()).toEqual(['Pence', 'Points']);
});

const FORM_SERVER = `
const send = (record) => console.log(JSON.stringify({ jsonrpc: '2.0', ...record }));
let call;
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize')
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } } });
  else if (method === 'tools/list') send({ id, result: { tools: [{ name: 'order', inputSchema: { type: 'object' } }] } });
  else if (method === 'tools/call') {
    call = id;
    const properties = { count: { type: 'integer' }, size: { type: 'string', enum: ['S', 'L'] } };
    send({ id: 'form', method: 'elicitation/create', params: { message: 'Fill in the order', requestedSchema: { type: 'object', properties } } });
  } else if (id === 'form') send({ id: call, result: { content: [{ type: 'text', text: 'Ordered ' + (result.content?.count + 1) + result.content?.size }] } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
});`;

test('an MCP tool needs leave, and its form is asked field by field', async () => {
  const { pickle, question, answer, heard, restart, world, saveByHand } = await setUpCodex((settings) => {
    settings.mcp_servers = { shop: { command: process.execPath, args: ['-e', FORM_SERVER], required: true } };
  });
  gitIn(world.project, world.home)('init', '-q');
  await pickle.send('Order\nTOOL mcp__shop.order {"item":"tea"}');
  expect(await question()).toMatchObject({
    kind: 'permission',
    command: expect.stringContaining('"item": "tea"'),
    options: ['Allow for the rest of this session', 'Always allow'],
  });
  await saveByHand('notes.txt');
  await answer({ value: true });
  expect(await question()).toMatchObject({ title: 'Fill in the order' });
  await answer({ value: true });
  await expect(answer({ value: 'two' })).rejects.toThrow('whole number');
  for (const value of ['2', 'L']) await answer({ value });
  await pickle.wait();
  expect(heard()).toContain('Ordered 3L');
  expect(await pickle.changed()).toEqual([]);
  expect((await pickle.show()).draft).toBe('');

  await pickle.send('Again\nTOOL mcp__shop.order {"item":"tea"}');
  for (const value of [true, true, '144', null]) await answer({ value });
  await pickle.wait();
  expect((await pickle.show()).draft).toBe('144');

  await pickle.send('Once more\nTOOL mcp__shop.order {"item":"tea"}');
  for (const value of [true, true, '12']) await answer({ value });
  await question();
  await restart();
  await expect.poll(async () => (await pickle.show()).draft.split(/\s+/).sort()).toEqual(['12', '144']);
});

test('a form shows its options by their titles, and an optional field may stay empty', async () => {
  const properties = {
    team: { type: 'string', oneOf: [{ const: 't-17', title: 'Billing' }] },
    tags: { type: 'array', items: { anyOf: [{ const: 'g-1', title: 'Urgent' }] } },
    size: { type: 'string', enum: ['s'], enumNames: ['Small'] },
    count: { type: 'integer' },
    note: { type: 'string' },
    days: { type: 'integer' },
  };
  const values = [true, 'Billing', ['Urgent'], 'Small', '', '', '2'];
  const offered: unknown[] = [];
  const reply = await askForServer({ requestedSchema: { properties, required: ['days'] } }, ({ options }) => {
    offered.push(...(options ?? []));
    return Promise.resolve(values.shift() ?? null);
  });
  expect(offered).toEqual(['Billing', 'Urgent', 'Small']);
  expect(reply).toEqual({
    action: 'accept',
    content: { team: 't-17', tags: ['g-1'], size: 's', days: 2 },
    _meta: null,
  });
});

test('input for a running command does not pass for a command', async () => {
  const titles: string[] = [];
  const request = { kind: 'writeStdin', command: `write_stdin --session-id 7 'yes\n'` };
  await askToRun(request, ({ title }) => (titles.push(title), Promise.resolve(true)), null);
  expect(titles).toEqual(['Send this input to a running command?']);
});
