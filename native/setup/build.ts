import { createHash } from 'node:crypto';
import {
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { appFile } from '../app-files.ts';
import { bundles, type Bundle, type Output } from './bundles.ts';
import { carryPackages } from './carried-packages.ts';
import { installSpeechModel } from './speech-model.ts';

const INPUTS = ['{electron,renderer,native,assets}/**', 'package*.json', 'tsconfig.json', 'vite.config.ts'];
const RECORD = 'build.json';

/** A process started from an earlier build may still load that build's chunks. */
const KEEP_OLD_CHUNKS_MS = 24 * 60 * 60 * 1000;

interface BuildRecord {
  inputs: string;
  outputs: string[];
}

function fingerprintInputs(): string {
  const hash = createHash('sha256');
  for (const path of globSync(INPUTS, { cwd: appFile() }).sort()) {
    const stats = statSync(appFile(path), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0`);
  }
  return hash.digest('hex');
}

function readRecord(dist: string): BuildRecord {
  return JSON.parse(readFileSync(join(dist, RECORD), 'utf8')) as BuildRecord;
}

function isBuiltFrom(inputs: string): boolean {
  if (!existsSync(appFile('dist', RECORD))) return false;
  const record = readRecord(appFile('dist'));
  return record.inputs === inputs && record.outputs.every((path) => existsSync(appFile('dist', path)));
}

/** Replaces a file in one step, because the app or a test may be running from dist/. */
function replace({ path, contents }: Output): void {
  const target = appFile('dist', path);
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, contents, { mode: target === appFile(manifest.bin.pickle) ? 0o755 : 0o644 });
  renameSync(draft, target);
}

function isChunk(path: string): boolean {
  return /^(chunk-|renderer\/assets\/)/.test(path);
}

async function writeBundle(bundle: Bundle): Promise<string[]> {
  const outputs = await bundle.make();
  // Chunks first, so that no entry names a file that is not there yet.
  outputs.sort((a, b) => Number(isChunk(b.path)) - Number(isChunk(a.path))).forEach(replace);
  return outputs.map(({ path }) => path);
}

async function writeSpeechModel(): Promise<string[]> {
  return (await installSpeechModel()).map((name) => `speech/${name}`);
}

/** Not those of carried packages, which are replaced whole. */
function filesIn(dist: string): string[] {
  return globSync('**/*.*', { cwd: dist, exclude: ['node_modules'] });
}

function removeOldChunks(): void {
  const dist = appFile('dist');
  for (const path of filesIn(dist).filter(isChunk)) {
    const stats = statSync(join(dist, path), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEEP_OLD_CHUNKS_MS) rmSync(join(dist, path), { force: true });
  }
}

/** The files in a dist/ folder that its last build did not write. */
export function leftovers(dist: string): string[] {
  const { outputs } = readRecord(dist);
  return filesIn(dist)
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => !outputs.includes(path));
}

/** Brings dist/ up to date. Does nothing when no source has changed since the last complete build. */
export async function build(): Promise<void> {
  const inputs = fingerprintInputs();
  if (isBuiltFrom(inputs)) return;

  const carried = carryPackages();
  // Every bundle gets its turn, so one run reports every error.
  const results = await Promise.allSettled([
    ...bundles(carried).map(writeBundle),
    writeSpeechModel(),
    carried,
  ]);
  const failures = results.flatMap((result) => (result.status === 'rejected' ? [String(result.reason)] : []));
  if (failures.length > 0) throw new Error([...new Set(failures)].join('\n'));

  const outputs = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  replace({ path: RECORD, contents: JSON.stringify({ inputs, outputs } satisfies BuildRecord) });
  removeOldChunks();
}
