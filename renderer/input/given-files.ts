// Files that are pasted or dropped. Images are attached, and any other is named for the agent to read.
import type { ClipboardEvent, DOMAttributes } from 'react';
import { Refusal } from '../../electron/api/language.ts';
import { bridge } from '../host/bridge.ts';
import { showFailure } from '../ui/flash.tsx';
import { isImageType, storeImage } from './attachments.tsx';

/** How each type begins, in hexadecimal. */
const SIGNATURES = {
  'image/png': /^89504e47/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^47494638/,
  'image/webp': /^52494646.{8}57454250/,
};
const SIGNATURE_BYTES = 12;

export interface FileTaker {
  /** Files in it are named relative to it. */
  cwd?: string;
  image: (id: string) => void;
  text: (text: string) => void;
}

/** How a file is named in a prompt: relative to the Pickle's folder where it can be. */
export function mention(path: string, cwd: string = ''): string {
  const short = cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
  return /[\s"]/.test(short) ? `@${JSON.stringify(short)}` : `@${short}`;
}

/** A file's `type` comes from its name, and a model refuses an image that is not what it is said to be. */
async function imageTypeOf(file: File): Promise<string | undefined> {
  if (!isImageType(file.type)) return undefined;
  const bytes = new Uint8Array(await file.slice(0, SIGNATURE_BYTES).arrayBuffer());
  const start = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

async function takeFile(file: File, { cwd, image, text }: FileTaker): Promise<void> {
  const type = await imageTypeOf(file);
  const path = bridge.pathOf(file);
  if (type) image(await storeImage(new Blob([file], { type })));
  else if (path) text(`${mention(path, cwd)} `);
  else
    throw new Refusal('{{name}} is not a file on this computer, nor a PNG, JPEG, GIF or WebP image.', {
      name: file.name,
    });
}

/** One that is refused does not keep the others out. */
async function takeFiles(files: File[], taker: FileTaker): Promise<void> {
  for (const file of files) await takeFile(file, taker).catch(showFailure);
}

export function takePastedFiles(paste: ClipboardEvent, taker: FileTaker): void {
  const { files, types } = paste.clipboardData;
  // Office apps put a picture of the copied text beside the text.
  if (files.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
  paste.preventDefault();
  void takeFiles([...files], taker);
}

/** Spread on the element that files can be dropped on. */
export function takesDrops(taker: FileTaker): DOMAttributes<HTMLElement> {
  return {
    onDragOver: (drag) => drag.dataTransfer.types.includes('Files') && drag.preventDefault(),
    onDrop: (drop) => {
      if (drop.dataTransfer.files.length === 0) return;
      drop.preventDefault();
      void takeFiles([...drop.dataTransfer.files], taker);
    },
  };
}
