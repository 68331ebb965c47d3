import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { DECODER, ENCODER, speechFile } from '../speech/model-files.ts';
import { withUnpacked } from './npm-tarball.ts';

/** Packed, never installed: its dependencies come to over 500 MB, and the model needs none of them. */
const PACKAGE = '@moonshine-ai/moonshine-js';
const PINNED = {
  version: '0.1.29',
  integrity:
    'sha512-Gx1B3mJcbM68ihSy/LyJEuEkGq7sYMqTb04zNdcIeidU0URVlSmXP0GyiQOTTAqDZQXlIC7k+bky+FdXk0UPlg==',
};

const SHA256_BY_MEMBER = {
  [`dist/model/tiny/quantized/${ENCODER}`]:
    'c6fc4b7bc5af75c0591fd157a1f3829b533d18e9769a888fd95a62e470dd4f4a',
  [`dist/model/tiny/quantized/${DECODER}`]:
    'eed87831c3a6103534aae7d47a5d485025c659a1323901513961c39fe8a1a367',
  LICENSE: '37fc5d9a86547a0dd64a07cff439ba2a6b79cc8f6555a05121fed32866591159',
};

function isInstalled(name: string, sha256: string): boolean {
  return existsSync(speechFile(name)) && hash('sha256', readFileSync(speechFile(name))) === sha256;
}

/** In one step, because the app or another build may be reading the file. */
async function install(name: string, contents: Uint8Array): Promise<void> {
  const draft = speechFile(`${name}.${process.pid}.tmp`);
  await mkdir(dirname(draft), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, speechFile(name));
}

/** Puts the model and its licence in dist/speech/, and returns their names. Fetches only if one is missing or damaged. */
export async function installSpeechModel(): Promise<string[]> {
  const missing = Object.entries(SHA256_BY_MEMBER).filter(
    ([member, sha256]) => !isInstalled(basename(member), sha256),
  );
  if (missing.length > 0) {
    await withUnpacked(PACKAGE, PINNED, async (folder) => {
      for (const [member] of missing) await install(basename(member), await readFile(join(folder, member)));
    });
  }
  return Object.keys(SHA256_BY_MEMBER).map((member) => basename(member));
}
