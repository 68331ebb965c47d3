import { chmod, mkdir, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { FINDER_FILE } from '../../../base/paths.ts';
import { Disk } from '../scan/disk.ts';
import { contentOf, isSame, onDisk, parentOf, type Step } from '../entry.ts';
import type { Plan } from './plan.ts';
import type { WorkTree } from '../scan/scan.ts';

/**
 * Carries a plan out, and returns the part that was done. Nothing is written over: a file is compared with
 * its saved copy just before it is removed, and every new one is created exclusively.
 */
export async function apply({ root, vault }: WorkTree, plan: Plan): Promise<Plan> {
  const kept = new Map(plan.kept);
  const doOrKeep = async (step: Step, work: (file: string | Buffer) => Promise<unknown>): Promise<void> => {
    if (kept.has(step.path)) return;
    await work(onDisk(root, step.path)).catch((error: unknown) => {
      const { code = '' } = error as NodeJS.ErrnoException;
      kept.set(step.path, ['EEXIST', 'ENOTEMPTY'].includes(code) ? 'changed' : 'unwritable');
    });
  };
  const freshLook = (): Disk => new Disk(root, vault);
  const remove = async ({ path, before }: Step, file: string | Buffer): Promise<void> => {
    if (!isSame(await freshLook().save(path), before)) kept.set(path, 'changed');
    else if (before?.kind !== 'folder') await unlink(file);
    else await rm(onDisk(root, `${path}/${FINDER_FILE}`), { force: true }).then(() => rmdir(file));
  };
  const isReplacement = ({ before, after }: Step): boolean => Boolean(contentOf(before) && contentOf(after));
  const staysFolder = ({ before, after }: Step): boolean =>
    before?.kind === 'folder' && after?.kind === 'folder';

  for (const step of plan.steps.toReversed())
    if (step.before && !isReplacement(step) && !staysFolder(step))
      await doOrKeep(step, (file) => remove(step, file));

  for (const step of plan.steps) {
    const { path, after } = step;
    if (!after || staysFolder(step)) continue;
    await doOrKeep(step, async (file) => {
      const bytes = after.kind === 'folder' ? null : await vault.load(after);
      if (parentOf(path) && !freshLook().isFolder(parentOf(path))) kept.set(path, 'blocked');
      else if (isReplacement(step)) await remove(step, file);
      if (kept.has(path)) return;

      if (!bytes) await mkdir(file, after.mode | 0o700);
      else if (after.kind === 'link') await symlink(bytes, file);
      else await writeFile(file, bytes, { flag: 'wx', mode: after.mode }).then(() => chmod(file, after.mode));
    });
  }

  // Last, because a folder's mode may forbid writing in it.
  for (const step of plan.steps.toReversed()) {
    const { path, after } = step;
    if (after?.kind === 'folder' && freshLook().isFolder(path))
      await doOrKeep(step, (file) => chmod(file, after.mode));
  }
  return { steps: plan.steps.filter(({ path }) => !kept.has(path)), kept };
}
