import { existsSync } from 'node:fs';
import { dataFolder, makePrivateFolder } from '../../../native/os/data-folder.ts';
import { Refusal } from '../../api/language.ts';
import type { Gain, Receipt } from '../../api/model/tasks.ts';
import { catchUpOnHooks } from '../../checkpoints/hooks/catch-up.ts';
import { hasLinkFor } from '../../checkpoints/install/installed-links.ts';
import { gainOf } from '../../checkpoints/reports/gain.ts';
import { receiptOf } from '../../checkpoints/tasks/receipt.ts';
import { updateWorkspaceOutcomes } from '../../checkpoints/commands/outcomes.ts';
import { redactorFor } from '../../checkpoints/workspace-redactor.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { Store } from '../../store/store.ts';

async function inWorkspace<Result>(
  folder: string,
  use: (store: Store, workspace: string) => Result | Promise<Result>,
): Promise<Result> {
  if (!existsSync(folder)) throw new Refusal('The folder {{folder}} does not exist.', { folder });
  makePrivateFolder(dataFolder());
  const store = new Store(dataFolder());
  try {
    await catchUpOnHooks(store.db, dataFolder());
    return await use(store, workspaceOf(folder));
  } finally {
    store.close();
  }
}

export function readReceipt(
  folder: string,
  workflow: string | undefined,
): Promise<{ receipt: Receipt; isLinked: boolean }> {
  return inWorkspace(folder, async ({ db }, workspace) => {
    const redactor = await redactorFor(db, workspace);
    await updateWorkspaceOutcomes({ db, places: placesOfThisProcess(), redact: redactor.redact }, workspace);
    const receipt = await receiptOf(db, { workspace, workflow }, process.env, redactor);
    return { receipt, isLinked: hasLinkFor(db, workspace) };
  });
}

export function readGain(folder: string, all: boolean): Promise<Gain> {
  return inWorkspace(folder, ({ db }, workspace) => gainOf(db, all ? null : workspace));
}
