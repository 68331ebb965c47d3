// Large packages of which the app needs a small part. The build puts that part in dist/node_modules/, where the
// bundles find it, so that nobody installs the rest or its dependencies.
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { appFile } from '../app-files.ts';
import { RUNTIME_BINARY, RUNTIME_SCRIPT } from '../speech/model-files.ts';
import { type Pinned, withUnpacked } from './npm-tarball.ts';

const WHOLE = ['*'];

/** What is kept of each, besides its manifest and licence. */
export const CARRIED: Record<string, string[]> = {
  // Pi runs from its own bundle, and its prompt sends the model to read its manual.
  '@earendil-works/pi-coding-agent': WHOLE,
  // What that bundle leaves out: TypeScript extensions, code mode, resizing images and the clipboard.
  jiti: WHOLE,
  'quickjs-wasi': WHOLE,
  '@silvia-odwyer/photon-node': WHOLE,
  '@earendil-works/pi-tui': ['dist/index.js', 'native/*/prebuilds'],
  // Prices.
  '@earendil-works/pi-ai': ['dist/providers/data'],
  'gpt-tokenizer': ['{cjs,esm}/{*.js,package.json,_virtual,encodingParams/*.js,*/cl100k_base.js}'],
  'onnxruntime-web': [`dist/{ort.node.min.mjs,${RUNTIME_SCRIPT},${RUNTIME_BINARY}}`],
  'onnxruntime-common': ['dist/esm'],
};

const STAMP = 'carried.json';

function holds(file: string, isRight: (text: string) => boolean): boolean {
  return existsSync(file) && isRight(readFileSync(file, 'utf8'));
}

/** The folder appears whole, because the app or a test may be running from dist/. */
function copyParts(source: string, target: string, parts: string[], stamp: string): void {
  mkdirSync(dirname(target), { recursive: true });
  const work = mkdtempSync(`${target}.draft-`);
  const filter = (file: string): boolean => !/^node_modules|\.map$/.test(relative(source, file));
  try {
    for (const part of globSync([...parts, 'package.json', 'LICENSE*'], { cwd: source }))
      cpSync(join(source, part), join(work, 'new', part), { recursive: true, filter });
    writeFileSync(join(work, 'new', STAMP), stamp);
    if (existsSync(target)) renameSync(target, join(work, 'old'));
    renameSync(join(work, 'new'), target);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

async function carry(name: string, parts: string[], pinned: Pinned): Promise<void> {
  const target = appFile('dist', 'node_modules', name);
  const stamp = JSON.stringify([pinned.version, parts]);
  if (holds(join(target, STAMP), (text) => text === stamp)) return;
  const copy = (source: string): void => copyParts(source, target, parts, stamp);
  const installed = appFile('node_modules', name);
  const isPinned = (text: string): boolean => (JSON.parse(text) as Pinned).version === pinned.version;
  if (holds(join(installed, 'package.json'), isPinned)) copy(installed);
  else await withUnpacked(name, pinned, copy);
}

/** At the lockfile's versions. Returns a file of each, by its path inside dist/. */
export function carryPackages(): Promise<string[]> {
  const { packages } = JSON.parse(readFileSync(appFile('package-lock.json'), 'utf8')) as {
    packages: Record<string, Pinned>;
  };
  return Promise.all(
    Object.entries(CARRIED).map(async ([name, parts]) => {
      const pinned = packages[`node_modules/${name}`];
      if (!pinned) throw new Error(`package-lock.json has no ${name}.`);
      await carry(name, parts, pinned);
      return `node_modules/${name}/${STAMP}`;
    }),
  );
}
