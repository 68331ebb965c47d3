import type { Mark } from './marks.ts';

/** For Find, which takes its text as it stands, in any case. Markdown's signs may stand beside a space. */
export function findMarks(text: string): Mark[][] {
  const pattern = text
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/(?<=\S) +(?=\S)/g, '[*`]{0,3}\\s+[*`]{0,3}');
  return text ? [[{ pattern, begins: false, ends: false }]] : [];
}
