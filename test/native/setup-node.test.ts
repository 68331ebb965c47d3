import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';

const read = (file: string) => JSON.parse(readFileSync(appFile(file), 'utf8'));

test('Node is pinned to one version, since not every version is published for every platform', () => {
  const pinned = read('package.json').devDependencies.node;
  const { packages } = read('package-lock.json');
  expect(pinned).toMatch(/^\d+\.\d+\.\d+$/);
  expect(packages[''].devDependencies.node).toBe(pinned);
  expect(packages['node_modules/node'].version).toBe(pinned);
});
