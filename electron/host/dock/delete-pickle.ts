// Deleting a Pickle removes every copy that we made of its conversation and its files.
import { rm } from 'node:fs/promises';
import { forgetSession } from '../../checkpoints/forget.ts';
import { defaultFile } from '../../handoff/launch/delivery.ts';
import type { Docked } from '../../pickles/docked.ts';
import { sessionId } from '../../agents/kit/describe.ts';
import { CurationTable } from '../../store/curation.ts';
import type { Core } from '../core.ts';

async function trashWithoutDesktop(file: string): Promise<void> {
  await (await import('trash')).default(file, { glob: false });
}

export async function deletePickle({ fleet, store, dataFolder, desktop }: Core, view: Docked): Promise<void> {
  const trash = (file: string): Promise<void> => desktop?.trash(file) ?? trashWithoutDesktop(file);
  await fleet.delete(view, trash, async () => {
    const { id, agent, nativeId, ownsFile } = view.record;
    forgetSession(store.db, dataFolder, view.record);
    for (const name of new Set([id, sessionId(agent, nativeId)])) {
      // The person's notes on a session that stays are no copy of it.
      if (ownsFile) new CurationTable(store.db).forget(name);
      await rm(defaultFile(dataFolder, name, ''), { recursive: true, force: true });
    }
  });
  store.scrub();
}
