// What the agents that speak ACP must do beyond the contract.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { AgentId } from '../../electron/api/model/agents.ts';
import type { Answer } from '../../electron/api/model/pickle.ts';
import { setUp } from '../support/host.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { PNG } from '../support/world.ts';

/** These agents are slow to start, so most of their tests run only when asked for. */
export const ALL_RUNNERS = process.env.PICKLE_ALL_RUNNERS === '1';

/** A host takes its environment when it starts. An undefined value removes a variable. */
export async function setUpWith(agent: AgentId, env: Record<string, string | undefined>, options = {}) {
  const host = await setUp({ agent, ...options });
  Object.assign(host.world.env, env);
  await host.restart();
  return host;
}

/** With an agent that asks before each command and edit. */
export async function setUpAsking(agent: AgentId, options = {}) {
  const host = await setUpWith(
    agent,
    {
      COPILOT_ALLOW_ALL: undefined,
      [`${agent.toUpperCase()}_PERMISSION`]: '{"bash":"ask","edit":"ask"}',
    },
    options,
  );
  const { world, card, call, id } = host;
  rmSync(`${world.home}/.gemini/policies`, { recursive: true, force: true });
  async function asked() {
    await expect.poll(() => card(id).questions, { timeout: 60_000 }).toHaveLength(1);
    return card(id).questions[0];
  }
  return {
    ...host,
    asked,
    answer: async (answer: Answer) => call('answer', { id, questionId: (await asked()).id, ...answer }),
    has: (file: string) => existsSync(`${world.project}/${file}`),
  };
}

type TestHost = Awaited<ReturnType<typeof setUp>>;

export function shortTest(
  agent: AgentId,
  own?: { settings?(host: TestHost): Promise<void>; steps(host: TestHost): Promise<void> },
) {
  test('a conversation goes on in a new process, with text that only looks like a command', async () => {
    const host = await setUp({ agent });
    const { pickle, model, restart } = host;
    await pickle.say('/usr/bin is odd');
    await own?.settings?.(host);
    await restart();
    await pickle.say('"so \\"it\\" is"');
    const typed = ['/usr/bin is odd', '"so \\"it\\" is"'];
    expect(await pickle.show()).toMatchObject({ status: 'completed', queue: [], title: typed[0] });
    expect(await pickle.texts('user')).toEqual(typed);
    expect(model.prompts()).toEqual(typed.map((text) => expect.stringContaining(text)));
    await own?.steps(host);
  });
}

export function acpTests(agent: AgentId, own: { model: string; command: string; says: RegExp }) {
  test('a command and an edit wait for the person, who sees exactly what they are', async () => {
    const { pickle, world, asked, answer, has, saveByHand } = await setUpAsking(agent);
    gitIn(world.project, world.home)('init', '-q');
    await pickle.send(`work\nRUN touch "a b" && touch c\nWRITE ${world.project}/tax.js rate`);
    expect(await asked()).toMatchObject({ kind: 'permission', command: 'touch "a b" && touch c' });
    expect([await pickle.status(), has('c')]).toEqual(['waiting', false]);
    await saveByHand('a b');
    await answer({ value: true });
    expect(await asked()).toMatchObject({
      title: `Change ${world.project}/tax.js?`,
      diff: expect.stringMatching(/^\+rate$/m),
    });
    expect([has('c'), has('tax.js')]).toEqual([true, false]);
    await answer({ value: true });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(readFileSync(`${world.project}/tax.js`, 'utf8')).toBe('rate\n');
    expect(await pickle.changed()).toEqual(['c +0', 'tax.js +1']);

    await pickle.send('twice\nRUN mkdir -p two\nRUN mkdir -p two');
    await answer({ value: (await asked()).options![0] });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(has('two')).toBe(true);
  });

  test('a refusal runs nothing and its reason reaches the model, and Stop withdraws a request', async () => {
    const { pickle, model, call, card, id, asked, answer, has } = await setUpAsking(agent);
    await pickle.send('work\nRUN touch refused');
    await answer({ value: false, reason: 'Use the staging copy' });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(JSON.stringify(model.requests.at(-1)!.messages.slice(1))).toMatch(
      /touch refused.*the staging copy/,
    );
    expect(await pickle.texts('user')).toEqual(['work\nRUN touch refused', 'Use the staging copy']);
    expect((await pickle.show()).draft).toBe('');

    await pickle.send('more\nRUN touch stopped');
    await asked();
    const calls = model.requests.length;
    expect(await call('stop', { id })).toMatchObject({ status: 'stopped', queued: 0 });
    expect([card(id).questions, model.requests.length]).toEqual([[], calls]);
    expect([has('refused'), has('stopped')]).toEqual([false, false]);
  });

  test('the reason for a refusal is put in the composer if the agent never got it', async () => {
    const { pickle, id, asked, answer, runPid, restart } = await setUpAsking(agent);
    await pickle.send('work\nRUN touch refused');
    await asked();
    const group = -runPid(id);
    process.kill(group, 'SIGSTOP');
    await answer({ value: false, reason: 'Use the staging copy' });
    const restarted = restart();
    process.kill(group, 'SIGKILL');
    await restarted;
    await pickle.wait();
    expect((await pickle.show()).draft).toBe('Use the staging copy');
  });

  test('the model and mode on the card are the ones that a new process runs with', async () => {
    const { pickle, model, call, card, id, restart } = await setUp({ agent });
    await pickle.say('one');
    const plan = card(id).modes.find(({ name }) => /^plan$/i.test(name))!.id;
    await call('setMode', { id, mode: plan });
    await expect(call('setMode', { id, mode: 'reckless' })).rejects.toThrow('does not offer “reckless”');
    await call('setModel', { id, provider: '', modelId: own.model });
    await restart();
    await pickle.say('two');
    expect(card(id)).toMatchObject({ mode: plan, model: { id: own.model } });
    expect(card(id).model!.contextWindow).toBeGreaterThan(0);
    expect(model.requests.at(-1)!.model).toBe(own.model);
  });

  test('a slash command runs once, and what it says is shown', async () => {
    const { pickle, call, id, core } = await setUp({ agent });
    expect(await call('slashCommands', { id })).toContainEqual(
      expect.objectContaining({ name: own.command }),
    );
    await pickle.say(`/${own.command}`);
    const { messages, queue } = await pickle.show();
    expect(queue).toEqual([]);
    expect(messages.filter(({ text }) => own.says.test(text))).toHaveLength(1);

    const { supervisor } = core().fleet.find(id).driver;
    const { pid } = supervisor.run!;
    const images = [await call('addImage', { mimeType: 'image/png', data: PNG })];
    await call('send', { id, text: `/${own.command}`, images });
    await pickle.wait();
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('cannot carry images')]);
    expect((await call('queue', { id })).queue).toMatchObject([{ images }]);
    await pickle.say('next');
    expect(supervisor.run!.pid).toBe(pid);
  });

  test('a limit is named as one, and the card shows the wait before it', async () => {
    const { pickle, card, id } = await setUp({ agent });
    await pickle.send('much\nLIMIT');
    // Copilot waits out a limit without a word.
    if (agent !== 'copilot')
      await expect.poll(() => card(id).retrying, { timeout: 60_000 }).toMatchObject({ attempt: 1 });
    expect(await pickle.wait()).toMatchObject({ status: 'limited' });
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('quota')]);
  });

  test('steers that were queued for another agent wait for each other’s turns', async () => {
    const { pickle, call, id, holdTurn } = await setUp({ agent });
    await call('switchAgent', { id, agent: 'pi' });
    await holdTurn();
    for (const text of ['one\nRUN sleep 1', 'two']) await pickle.send(text, 'steer');
    await call('stop', { id });
    await call('switchAgent', { id, agent });
    await call('resumeQueue', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect((await pickle.show()).actions).toMatchObject([{ outcome: 'ok' }]);
  });

  test('a brief from another agent reaches the model, and is never shown as the person’s', async () => {
    const { pickle, model, call, id } = await setUp({ agent });
    await call('switchAgent', { id, agent: 'pi' });
    await pickle.say('Count in cents');
    await call('switchAgent', { id, agent });
    await pickle.say('/tmp is full');
    expect(await pickle.show()).toMatchObject({ agent, title: 'Count in cents', queue: [] });
    expect(await pickle.texts('user')).toEqual(['Count in cents', '/tmp is full']);
    expect(model.prompts()).toEqual([expect.stringMatching(/Count in cents[^]*\/tmp is full$/)]);
  });
}
