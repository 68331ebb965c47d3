import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import type { RestorePreview } from '../../../api/model/file-restore.ts';
import { contentOf, onDisk, parentOf, type Step } from '../entry.ts';
import { git } from '../../git.ts';
import type { WorkTree } from '../scan/scan.ts';

const MAX_FILES = 100;
const MAX_FILE_BYTES = 256 * 1024;
const MAX_CHARS = 100_000;

/** Lays both sides out in a scratch folder for git to compare, with nobody's settings. */
export async function diffOf(
  { vault, env }: WorkTree,
  steps: Step[],
  scratchPrefix: string,
): Promise<Pick<RestorePreview, 'diff' | 'diffIsPartial'>> {
  const changed = steps.filter(({ before, after }) => contentOf(before) ?? contentOf(after));
  const scratch = await mkdtemp(scratchPrefix);
  try {
    await Promise.all(['a', 'b'].map((side) => mkdir(join(scratch, side))));
    let shown = 0;
    for (const { path, before, after } of changed.slice(0, MAX_FILES)) {
      const sides = [];
      for (const [side, entry] of [
        ['a', contentOf(before)],
        ['b', contentOf(after)],
      ] as const)
        if (entry) sides.push({ file: `${side}/${path}`, entry, bytes: await vault.load(entry) });
      if (sides.some(({ bytes }) => bytes.length > MAX_FILE_BYTES)) continue;
      for (const { file, entry, bytes } of sides) {
        await mkdir(onDisk(scratch, parentOf(file)), { recursive: true });
        await writeFile(onDisk(scratch, file), bytes, { mode: entry.mode | 0o600 });
      }
      shown++;
    }

    const isolated = {
      PATH: env.PATH,
      GIT_CONFIG_SYSTEM: devNull,
      GIT_CEILING_DIRECTORIES: dirname(scratch),
    };
    const args = [
      '-c',
      'core.quotePath=false',
      'diff',
      '--no-index',
      '--no-prefix',
      '--no-renames',
      'a',
      'b',
    ];
    const output = await git(scratch, isolated, args).catch((error: unknown) => {
      const { code, stdout } = error as { code: unknown; stdout: Buffer };
      // 1 means that the sides differ.
      if (code !== 1) throw error;
      return stdout;
    });
    const diff = output.toString();
    const isLong = diff.length > MAX_CHARS;
    return {
      diff: isLong ? diff.slice(0, diff.lastIndexOf('\n', MAX_CHARS - 1) + 1) : diff,
      diffIsPartial: isLong || shown < changed.length,
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
