// Stand-ins for an agent that cannot be driven.
import { chmodSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hostIn, pickleOn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

/** A program that answers each method with what `answers` holds for it, and dies at any other. */
const speaking = (answers: object) => `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const answer = ${JSON.stringify(answers)}[method];
    if (!answer) throw new RangeError('Out of memory');
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;
const initialize = { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } };

test.for([
  ['is missing', null, /no “copilot” on the PATH\. Install it/],
  [
    'is too old',
    `if (process.argv[2] === '--version') console.log('0.0.354'); else process.exit(1)`,
    /too old to be driven\. Update it to 1\.0\.102/,
  ],
  [
    'is logged out',
    speaking({ initialize, 'session/new': { error: { code: -32000, message: 'Sign in' } } }),
    /not logged in\. Run “copilot login”/,
  ],
  ['crashes as it starts', speaking({}), /did not start \(.*Out of memory\)\. Check that “copilot” runs/],
  [
    'crashes at the message',
    speaking({ initialize, 'session/new': { result: { sessionId: 's' } } }),
    /stopped unexpectedly \(.*Out of memory\)/,
  ],
  ['prints words', `console.log('Try our new plan!')`, /it printed “Try our new plan!”.*reinstall/],
  [
    'answers nonsense',
    speaking({ initialize: { result: 7 } }),
    /no answer that could be understood.*reinstall/,
  ],
] as const)(
  'an agent that %s is named with its cure, and the message stays queued',
  async ([, code, words]) => {
    const world = await createWorld();
    world.env.PATH = `${world.home}/bin`;
    const program = world.write('bin/copilot', `#!${process.execPath}\n${code}`);
    chmodSync(program, 0o755);
    const { call } = await hostIn(world);
    const pickle = pickleOn(call, (await call('create', { cwd: world.project, agent: 'copilot' })).id);
    if (code === null) rmSync(program);
    await pickle.say('hello');
    expect(await pickle.texts('error')).toEqual([expect.stringMatching(words)]);
    expect(await pickle.show()).toMatchObject({ queue: [{ text: 'hello' }], queuePaused: true });
  },
);
