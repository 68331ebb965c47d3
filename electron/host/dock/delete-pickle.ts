// Deleting a Pickle removes every copy that we made of its conversation and its files.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { agentById } from '../../agents/registry.ts';
import { forgetSession } from '../../checkpoints/forget.ts';
import { defaultFile } from '../../handoff/launch/delivery.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { receiptsOf } from '../../pickles/state/state.ts';
import { CurationTable } from '../../store/curation.ts';
import { type Segment, sessionIdOf } from '../../store/pickles.ts';
import { ReviewDrafts } from '../../store/review-drafts.ts';
import { isSameSession } from '../../store/segments.ts';
import type { Core } from '../core.ts';

async function trashWithoutDesktop(file: string): Promise<void> {
  await (await import('trash')).default(file, { glob: false });
}

/** It and what its rewinds archived, newest first: a session keeps the files that a later one goes on from. */
function withCopies(core: Core, pickle: Pickle): Pickle[] {
  const copies = core.fleet.all().filter((other) => other.summary().copyOf === pickle.id);
  copies.sort((a, b) => b.record.createdAt - a.record.createdAt);
  return [pickle, ...copies.flatMap((copy) => withCopies(core, copy))];
}

/** `stay` are the sessions of other Pickles: a duplicate still reads its original's earlier ones. */
async function eraseTraces(core: Core, pickle: Pickle, stay: readonly Segment[]): Promise<void> {
  const { store, files, dataFolder, desktop, places } = core;
  const { id, cwd, segments } = pickle.record;
  await files.forget(id, Object.keys(receiptsOf(pickle.state)));
  for (const segment of segments.filter((one) => !stay.some((other) => isSameSession(other, one)))) {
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
}

export async function deletePickle(core: Core, pickle: Pickle): Promise<void> {
  const { fleet, store, worktrees } = core;
  const doomed = withCopies(core, pickle);
  for (const one of doomed) {
    one.require('delete');
    // Lets a turn that is still stopping finish with the file.
    if (one.record.driven) await one.refresh().catch(() => undefined);
    one.require('delete');
  }
  const stay = fleet.all().flatMap((other) => (doomed.includes(other) ? [] : other.record.segments));
  for (const one of doomed) await eraseTraces(core, one, stay);
  // The records go last, so that a failure can be tried again.
  for (const one of doomed.reverse()) {
    await fleet.remove(one);
    await worktrees.pickleDeleted(one.record.cwd);
  }
  store.scrub();
}
