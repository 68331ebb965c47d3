import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../native/os/programs.ts';

test('a program is an executable file in an absolute folder of the given PATH', () => {
  const root = mkdtempSync(join(tmpdir(), 'pickle-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [near, plain, folder, bin] = ['near', 'plain', 'folder', 'bin'].map((name) => join(root, name));
  for (const each of [near, plain, join(folder, 'tool'), bin]) mkdirSync(each, { recursive: true });
  for (const each of [near, plain, bin])
    writeFileSync(join(each, 'tool'), '', { mode: each === plain ? 0o644 : 0o755 });

  const PATH = [relative('.', near), plain, folder, bin].join(':');
  expect(findProgram('tool', { PATH })).toBe(join(bin, 'tool'));
  expect(findProgram('sh', {})).toBeUndefined();
});
