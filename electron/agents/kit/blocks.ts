// Message content, which model APIs give as a string or as a list of blocks.
import type { CompactionRow, Image, UserRow } from '../../api/model/session.ts';
import { asObject, asObjects, asString } from '../../base/json.ts';
import { keptImageData } from './rows.ts';

export interface RowPlace {
  id: string;
  at: number | null;
}

export function textsIn(content: unknown): string[] {
  return typeof content === 'string'
    ? [content]
    : asObjects(content).flatMap(({ text }) => asString(text) ?? []);
}

export function textIn(content: unknown): string {
  return textsIn(content).join('\n');
}

export function imageOf(mimeType: unknown, data: unknown): Image[] {
  return typeof mimeType === 'string' && mimeType.startsWith('image/') && typeof data === 'string'
    ? [{ mimeType, data: keptImageData(data) }]
    : [];
}

/** The images among Anthropic-style blocks. */
export function imagesIn(content: unknown): Image[] {
  return asObjects(content).flatMap(({ source }) =>
    imageOf(asObject(source).media_type, asObject(source).data),
  );
}

/** Null when the person gave neither words nor images. */
export function userRow({ id, at }: RowPlace, text: string, images: Image[] = []): UserRow | null {
  if (images.length) return { kind: 'user', id, at, text, images };
  return text.trim() ? { kind: 'user', id, at, text } : null;
}

/** With whatever the agent records of it. */
export function compactionRow(
  { id, at }: RowPlace,
  { keptPrompts, ...facts }: Partial<CompactionRow>,
): CompactionRow {
  const { tokensBefore = null, tokensAfter = null, summary = null } = facts;
  return {
    kind: 'compaction',
    id,
    at,
    tokensBefore,
    tokensAfter,
    summary,
    ...(keptPrompts && { keptPrompts }),
  };
}

/** What stands between `<tag>` and the last `</tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start === -1 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}

/** Takes off the elements that an agent put in front of the person's words. */
export function withoutLeading(text: string, tags: readonly string[]): string {
  for (;;) {
    const tag = tags.find((name) => text.trimStart().startsWith(`<${name}>`));
    const end = tag === undefined ? -1 : text.indexOf(`</${tag}>`);
    if (end === -1) return text;
    text = text.slice(text.indexOf('>', end) + 1).trimStart();
  }
}
