// Marked pointers in a project's instruction files. The data folder lists them, so that any process can take them out.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makePrivateFolder } from '../../../native/os/data-folder.ts';
import { causeOf } from '../../api/language.ts';
import { code } from '../../base/markdown.ts';

export const POINTER_MS = 30 * 60_000;
const BEGIN = '<!-- pickle-handoff:begin -->';
const END = '<!-- pickle-handoff:end -->';
const BLOCK = new RegExp(`(?:\\r?\\n)?${BEGIN}[^]*?${END}(?:\\r?\\n)?`, 'g');
/** Keeps every byte of the person's file, whatever its encoding. */
const BYTES = 'latin1';

interface Pointer {
  file: string;
  /** We made the file, so it goes when nothing else is in it. */
  created: boolean;
  until: number;
}

function listFolder(dataFolder: string): string {
  return join(dataFolder, 'handoffs', 'pointers');
}

export function withoutPointer(text: string): string {
  // The person may have added lines below it, which must not run into those above.
  return text.replace(BLOCK, (block, at: number) => (at > 0 && at + block.length < text.length ? '\n' : ''));
}

function takeOut({ file, created }: Pointer): void {
  if (!existsSync(file)) return;
  const before = readFileSync(file, BYTES);
  const after = withoutPointer(before);
  if (created && !after.trim()) rmSync(file);
  else if (after !== before) writeFileAtomic.sync(file, Buffer.from(after, BYTES));
}

/** Returns their files. */
export function removePointers(dataFolder: string, isDue: (pointer: Pointer) => boolean): string[] {
  const folder = listFolder(dataFolder);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => {
    const pointer = JSON.parse(readFileSync(join(folder, name), 'utf8')) as Pointer;
    if (!isDue(pointer)) return [];
    takeOut(pointer);
    rmSync(join(folder, name), { force: true });
    return pointer.file;
  });
}

export function addPointer(dataFolder: string, file: string, briefFile: string): void {
  removePointers(dataFolder, (pointer) => pointer.file === file);
  const pointer: Pointer = { file, created: !existsSync(file), until: Date.now() + POINTER_MS };
  makePrivateFolder(listFolder(dataFolder));
  writeFileAtomic.sync(join(listFolder(dataFolder), `${randomUUID()}.json`), JSON.stringify(pointer));
  const words = `Work was handed to you from another agent. Read ${code(briefFile)} before anything else. Ignore this note after ${new Date(pointer.until).toISOString()}.`;
  writeFileSync(file, `\n${BEGIN}\n${words}\n${END}\n`, { flag: 'a' });
}

/** Takes out those whose time is up, on the way to other work, which a failure here must not stop. */
export function tidyPointers(dataFolder: string): void {
  try {
    removePointers(dataFolder, ({ until }) => until <= Date.now());
  } catch (error) {
    console.error(causeOf(error));
  }
}
