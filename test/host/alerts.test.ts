import { chmodSync, existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Banner } from '../../native/os/notifications.ts';
import { addAgent } from '../support/agents/real-agent.ts';
import { hostIn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

/** `limited` holds the starts of the names of models that answer with a limit. */
async function setUp({ withClaude = false } = {}) {
  const world = await createWorld();
  if (withClaude) await addAgent(world, 'claude-code');
  world.env.PATH += `:${world.home}/bin`;
  const host = await hostIn(world);
  const banners: Banner[] = [];
  host.core()['options'].showBanner = (banner) => void banners.push(banner);
  const limited = new Set<string>();
  const asked = () => world.model.requests.map(({ model }) => model ?? '');
  world.model.scripts.get = () =>
    [...limited].some((name) => asked().at(-1)?.startsWith(name)) ? ['LIMIT'] : [];
  const banner = async (title: string) => {
    const last = () => banners.findLast((one) => one.title.startsWith(title));
    await expect.poll(last).toBeDefined();
    const { body, offers = [] } = last()!;
    const press = (label: string) => offers.find((offer) => offer.label === label)!.run();
    return { body, labels: offers.map(({ label }) => label), press };
  };
  return { ...host, world, banners, banner, limited, asked, pickle: await host.newPickle() };
}

test('a banner answers its own question, and not in the moment that it appears', async () => {
  const { world, pickle, banner, banners, call } = await setUp();
  world.installExtension();
  await pickle.say('Go\nRUN touch guarded-1\nRUN touch guarded-2');
  const first = await banner('Needs an answer');
  expect(first.body).toBe('Allow this command?\ntouch guarded-1');
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  first.press('Yes');
  expect(await pickle.wait()).toMatchObject({ status: 'waiting' });
  expect(existsSync(`${world.project}/guarded-1`)).toBe(false);

  now = process.uptime() * 1000 + 5000;
  first.press('Yes');
  await expect.poll(() => call('questions', pickle)).toMatchObject([{ message: 'touch guarded-2' }]);
  first.press('Yes');
  await expect.poll(() => banners.at(-1)?.body).toBe('That question is no longer waiting for an answer.');
  expect([1, 2].map((n) => existsSync(`${world.project}/guarded-${n}`))).toEqual([true, false]);
});

test('at a limit nothing moves unasked, and one click goes on with another model', async () => {
  const { pickle, banner, limited, asked, call } = await setUp();
  limited.add('scripted');
  await pickle.say('Add tax');
  const { body, labels, press } = await banner('At a limit');
  expect(body).toMatch(/^Pi \(Scripted\) has reached a limit\. [^{]*You exceeded your current quota/);
  expect(labels).toEqual(['Continue with Small']);
  expect(asked()).not.toContain('small');

  // Choosing a model does not change which one failed.
  await call('setModel', { id: pickle.id, provider: 'local', modelId: 'small' });
  expect(await call('alternatives', pickle)).toMatchObject({
    failed: { id: 'scripted' },
    models: [{ id: 'small' }],
  });
  await expect(
    call('carryOn', { id: pickle.id, agent: 'pi', model: { provider: 'local', id: 'scripted' } }),
  ).rejects.toThrow('reached a limit too');
  press('Continue with Small');
  await expect.poll(pickle.status).toBe('completed');
  expect([asked().at(-1), await pickle.texts('user')]).toEqual(['small', ['Add tax']]);
});

test('the fallback order passes over what is limited, missing or unknown, and says what it did', async () => {
  const { pickle, banner, limited, asked, call } = await setUp({ withClaude: true });
  const fallbackOrder = [
    { agent: 'pi', model: 'scripted' },
    { agent: 'codex', model: '' },
    { agent: 'pi', model: 'imagined' },
    { agent: 'claude-code', model: '' },
  ] as const;
  await call('updateSettings', { fallbackOrder: [...fallbackOrder] });
  limited.add('scripted');
  await pickle.send('Add tax');
  expect(await pickle.wait()).toMatchObject({ agent: 'claude-code', status: 'completed' });
  expect(asked().at(-1)).toMatch(/^claude/);
  const said = 'Pi (Scripted) reached a limit, so your fallback order moved this Pickle to Claude Code.';
  expect((await banner('Carrying on')).body).toBe(said);
  expect(await pickle.texts('system')).toEqual(
    expect.arrayContaining([expect.stringContaining('The fallback to Pi (imagined) failed'), said]),
  );
});

test('a fallback that cannot start gives way to the next', async () => {
  const { world, pickle, banners, limited, asked, call, card } = await setUp();
  chmodSync(world.write('bin/codex', '#!/bin/sh\necho broken >&2; exit 3'), 0o755);
  const broken = { agent: 'codex', model: '' } as const;
  await call('updateSettings', { fallbackOrder: [broken, { agent: 'pi', model: 'small' }] });
  limited.add('scripted');
  await pickle.send('Add tax');
  expect(await pickle.wait()).toMatchObject({ agent: 'pi', status: 'completed' });
  expect(asked().at(-1)).toBe('small');
  expect(await pickle.texts('system')).toContainEqual(expect.stringMatching(/to Codex failed: .*broken/));
  expect(banners.at(-2)?.body).toMatch(/^Pi \(Scripted\) reached a limit.*Pi \(small\)/);

  await call('updateSettings', { fallbackOrder: [broken] });
  limited.add('small');
  await pickle.send('Add VAT');
  expect(await pickle.wait()).toMatchObject({ agent: 'codex', queued: 1 });
  expect(card(pickle.id).queue[0].text).toBe('Carry on with the unfinished turn.');
});

test('an agent that the person chose after stopping a fallback is not passed over', async () => {
  const { world, pickle, banner, asked, call } = await setUp();
  chmodSync(world.write('bin/codex', '#!/bin/sh\nexit 3'), 0o755);
  const fallbackOrder = ['small', 'small:low'].map((model) => ({ agent: 'pi' as const, model }));
  await call('updateSettings', { fallbackOrder });
  world.model.scripts.get = () => [asked().at(-1) === 'small' ? 'HOLD' : 'LIMIT'];
  await pickle.send('Add tax');
  await banner('Carrying on');
  await expect.poll(asked).toContain('small');
  await call('stop', pickle);
  await pickle.wait();
  await call('switchAgent', { id: pickle.id, agent: 'codex', carryOn: true });
  await banner('Failed');
  expect(await pickle.wait()).toMatchObject({ agent: 'codex', queued: 1 });
  expect(await pickle.texts('system')).not.toContainEqual(expect.stringContaining('The fallback to'));
});

test('with everything limited, each fallback is tried once, even if the limits have reset meanwhile', async () => {
  const { pickle, banner, banners, limited, call, core } = await setUp({ withClaude: true });
  const fallbackOrder = [
    { agent: 'claude-code', model: '' },
    { agent: 'pi', model: 'small' },
  ] as const;
  await call('updateSettings', { fallbackOrder: [...fallbackOrder] });
  core()['limits']['reached'].values = () => new Map().values();
  limited.add('');
  await pickle.send('Add tax');
  await banner('At a limit');
  expect(await pickle.wait()).toMatchObject({ agent: 'pi', status: 'limited' });
  expect(banners.map(({ title }) => title.split(':')[0])).toEqual([
    'Carrying on',
    'Carrying on',
    'At a limit',
  ]);
});

test('an agent whose limit a Pickle has left behind is not offered to the next', async () => {
  const { pickle, banner, limited, call, newPickle } = await setUp({ withClaude: true });
  limited.add('');
  await pickle.say('Add tax');
  const { labels, press } = await banner('At a limit');
  expect(labels[0]).toBe('Continue with Claude Code');
  press('Continue with Claude Code');
  await expect.poll(pickle.show).toMatchObject({ agent: 'claude-code', status: 'limited' });
  expect((await call('alternatives', pickle)).best).toEqual([]);
  const next = await newPickle();
  await next.say('Add VAT');
  expect((await call('alternatives', next)).best.map(({ agent }) => agent)).not.toContain('claude-code');
});
