// The words that the extension sends and shows.
import { fenced } from '../../electron/base/markdown.ts';
import { pathFor } from './places.ts';

export interface Selected {
  /** An absolute path, or the name of a tab that has no file. */
  file: string;
  language: string;
  isUnsaved: boolean;
  /** Lines count from 1. */
  parts: { firstLine: number; lastLine: number; text: string }[];
}

export function selectionMessage(note: string, selected: Selected, cwd: string): string {
  const { file, language, isUnsaved, parts } = selected;
  const path = pathFor(cwd, file);
  const quoted = parts.map(({ firstLine, lastLine, text }) => {
    const lines = firstLine === lastLine ? firstLine : `${firstLine}-${lastLine}`;
    const heading = `From ${path}:${lines}${isUnsaved ? ' (not saved)' : ''}`;
    return `${heading}\n${fenced(text.replace(/\r?\n$/, ''), language)}`;
  });
  // At the start of a message, these would make a command of it.
  const ordered = /^\s*[!/]/.test(note) ? [...quoted, note] : [note, ...quoted];
  return ordered.join('\n\n').trim();
}

/** A notification makes a link of `[label](command:…)`, and a list an icon of `$(name)`. */
export function plain(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, '\u200b(');
}
