import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runnerOf } from '../../../electron/agents/registry.ts';
import { replaceFile } from '../../support/agent-home.ts';
import { pickleOn } from '../../support/host.ts';
import type { Subject } from './subject.ts';

export function fileSyncContract({ setUp, agent }: Subject) {
  if (!runnerOf(agent).sessionIsFile) return;

  /** The session has said “first” and “second”, and then gone back to a backup from between them. */
  async function restored() {
    const host = await setUp();
    const { pickle } = host;
    await pickle.say('first');
    const file = await pickle.file();
    const backup = readFileSync(file);
    await pickle.say('second');
    const later = readFileSync(file);
    replaceFile(file, backup);
    await expect.poll(() => pickle.texts('user')).toEqual(['first']);
    return { ...host, file, later };
  }

  test('what was said after an older backup of the file stays on the card', async () => {
    const { pickle, restart } = await restored();
    await restart();
    await pickle.say('third');
    expect(await pickle.texts('user')).toEqual(['first', 'third']);
    expect(await pickle.texts('system')).toEqual([expect.stringMatching(/:\n\n> second\n\nDone: second$/)]);
  });

  test.runIf(agent === 'pi')('so it does when the backup arrives while the file is being read', async () => {
    const { pickle, core, id } = await setUp();
    await pickle.say('first');
    const file = await pickle.file();
    const backup = readFileSync(file);
    await pickle.say('second');
    const { model, driver } = core().fleet.find(id);
    const { sessions } = model.services;
    const follow = sessions.follow.bind(sessions);
    vi.spyOn(sessions, 'follow').mockImplementationOnce((...asked) =>
      follow(...asked).finally(() => replaceFile(file, backup)),
    );
    driver.readSoon();
    await expect.poll(() => pickle.texts('user')).toEqual(['first']);
    expect(await pickle.texts('system')).toEqual([expect.stringContaining('Done: second')]);
  });

  test.skipIf(agent === 'gemini')('going on with a conflict copy leaves the original alone', async () => {
    const { pickle, core, call, file, later } = await restored();
    await pickle.say('third');
    const nativeId = `${(await pickle.show()).nativeId} 2`;
    writeFileSync(file.replace(/\.jsonl$/, ' 2.jsonl'), later);
    const listed = async () => (await core().catalog.list()).find((one) => one.nativeId === nativeId);
    await expect.poll(listed).toBeDefined();
    const { id } = core().fleet.watch((await listed())!).record;
    const copy = pickleOn(call, id);
    if (agent !== 'pi') {
      await expect(copy.send('fourth')).rejects.toThrow('Hand it off');
      await call('switchAgent', { id, agent });
    }
    await copy.say('fourth');
    expect(await copy.texts('user')).toEqual(['first', 'second', 'fourth']);
    if (agent === 'pi') expect(await copy.show()).toMatchObject({ nativeId });
    expect(readFileSync(file, 'utf8')).not.toContain('fourth');
  });
}
