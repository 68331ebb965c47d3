import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What only tests, checks and packaging need, and what the build fetches a part of (carried-packages.ts). */
const NOT_FOR_RUNNING = new RegExp(
  `^(${[
    '@types/.*|typescript|.*eslint.*|prettier|knip|dependency-cruiser|@secretlint/types',
    'vitest|playwright-core|axe-core|fast-check|electron-builder|fflate',
    '@earendil-works/pi-coding-agent|gpt-tokenizer|onnxruntime-web',
  ].join('|')})$`,
);

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** package.json, with just the packages that build and run the app. */
export function manifestForRunning(root) {
  const manifest = readJson(join(root, 'package.json'));
  const needed = Object.entries(manifest.devDependencies).filter(([name]) => !NOT_FOR_RUNNING.test(name));
  return { ...manifest, devDependencies: Object.fromEntries(needed) };
}

/** Whether node_modules holds what package-lock.json asks for: all of it, or with `manifest` that part. */
export function hasLockedPackages(root, manifest) {
  // npm writes this list last, so an interrupted install has none.
  const list = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(list)) return false;
  const installed = readJson(list).packages;
  const named = manifest && { ...manifest.dependencies, ...manifest.devDependencies };
  return Object.entries(readJson(join(root, 'package-lock.json')).packages).every(([path, locked]) => {
    // An optional one is for another platform.
    const mayLack = named ? !Object.hasOwn(named, path.replace('node_modules/', '')) : locked.optional;
    if (path === '' || (mayLack && !installed[path])) return true;
    return installed[path]?.version === locked.version && existsSync(join(root, path));
  });
}
