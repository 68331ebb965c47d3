// The words that the extension sends and shows.
import { relative } from 'node:path';
import { fenced } from '../../electron/base/markdown.ts';
import { isWithin } from '../../electron/base/paths.ts';

export interface Selected {
  /** An absolute path, or the name of a tab that has no file. */
  file: string;
  language: string;
  isUnsaved: boolean;
  /** Lines count from 1. */
  parts: { firstLine: number; lastLine: number; text: string }[];
}

/** Where a Pickle's paths start. One in a worktree has its own copy of the project, and must not be sent to ours. */
export function baseOf({ cwd, project }: { cwd: string; project: string }, file: string): string {
  return isWithin(cwd, file) || isWithin(project, cwd) || !isWithin(project, file) ? cwd : project;
}

export function selectionMessage(note: string, selected: Selected, base: string): string {
  const { file, language, isUnsaved, parts } = selected;
  const path = isWithin(base, file) ? relative(base, file) : file;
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
