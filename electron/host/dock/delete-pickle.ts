// Deleting a Pickle removes every copy that we made of its conversation and its files.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { agentById } from '../../agents/registry.ts';
import { forgetSession } from '../../checkpoints/forget.ts';
import { defaultFile } from '../../handoff/launch/delivery.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { receiptsOf } from '../../pickles/state/state.ts';
import { CurationTable } from '../../store/curation.ts';
import { sessionIdOf } from '../../store/pickles.ts';
import { ReviewDrafts } from '../../store/review-drafts.ts';
import { isSameSession } from '../../store/segments.ts';
import type { Core } from '../core.ts';

async function trashWithoutDesktop(file: string): Promise<void> {
  await (await import('trash')).default(file, { glob: false });
}

/** The record goes last, so that a failure can be tried again. */
async function erase(core: Core, pickle: Pickle): Promise<void> {
  const { fleet, store, files, dataFolder, desktop, places, worktrees } = core;
  pickle.require('delete');
  // Lets a turn that is still stopping finish with the file.
  if (pickle.record.driven) await pickle.refresh().catch(() => undefined);
  pickle.require('delete');
  const { id, cwd, segments } = pickle.record;
  for (const other of fleet.all()) if (other.summary().copyOf === id) await erase(core, other);
  await files.forget(id, Object.keys(receiptsOf(pickle.state)));
  const others = fleet.all().flatMap((other) => (other === pickle ? [] : other.record.segments));
  // A duplicate still reads its original's earlier sessions.
  for (const segment of segments.filter((one) => !others.some((other) => isSameSession(other, one)))) {
    const { file, ownsFile } = segment;
    if (ownsFile && file !== null) {
      const own = await agentById(segment.agent)?.runner?.filesOnlyOf?.({ ...segment, file, cwd }, places);
      for (const one of own ?? [file])
        if (existsSync(one)) await (desktop?.trash(one) ?? trashWithoutDesktop(one));
    }
    forgetSession(store.db, dataFolder, segment);
    // The person's notes on a session that stays are no copy of it.
    if (ownsFile) new CurationTable(store.db).forget(sessionIdOf(segment));
  }
  for (const name of [id, ...segments.map(sessionIdOf)])
    await rm(defaultFile(dataFolder, name, ''), { recursive: true, force: true });
  new ReviewDrafts(store.db).forget(id);
  await fleet.remove(pickle);
  await worktrees.pickleDeleted(cwd);
}

export async function deletePickle(core: Core, pickle: Pickle): Promise<void> {
  await erase(core, pickle);
  core.store.scrub();
}
