import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runnerContract } from '../pickles/contract/index.ts';
import { pickleOn, setUp } from '../support/host.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { acpTests, setUpAsking } from './acp-shared.ts';

export function openCodeFamilyTests(agent: 'opencode' | 'kilo') {
  runnerContract(agent);
  acpTests(agent, { model: 'small', command: 'init', says: /^Done: / });

  test('the port that it opens is on loopback and wants a password', async () => {
    const { holdTurn, runPid, id } = await setUp({ agent });
    await holdTurn();
    const args = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(runPid(id))], { encoding: 'utf8' });
    const [, port] = /--hostname 127\.0\.0\.1 --port (\d+)/.exec(args)!;
    expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
  });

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

  test('a subagent’s request is put to the person', async () => {
    const { pickle, model, asked, answer, has } = await setUpAsking(agent);
    model.scripts.set('help', ['RUN touch helped']);
    await pickle.send('work\nTOOL task {"description":"Help","prompt":"help","subagent_type":"general"}');
    expect(await asked()).toMatchObject({ kind: 'permission', command: 'touch helped' });
    expect(has('helped')).toBe(false);
    await answer({ value: true });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(has('helped')).toBe(true);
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
