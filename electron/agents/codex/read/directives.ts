// Codex's desktop app has the model write lines such as `::git-push{branch="main"}`, and shows buttons for them.
import type { JsonObject } from '../../../base/json.ts';
import { findingText } from './review.ts';

const FENCED = /^(`{3,}|~{3,})[^]*?(?:^\1|(?![^]))/m;
const DIRECTIVE = /^::(code-comment|git-[a-z-]+|archive|created-thread)\{(.*)\}[ \t\r]*$\n*/m;
const FENCED_OR_DIRECTIVE = new RegExp(`${FENCED.source}|${DIRECTIVE.source}`, 'gm');
const ATTRIBUTE = /\b(\w+)=(?:"((?:[^"\\]|\\.)*)"|([^\s"]+))/g;

function attributesOf(text: string): JsonObject {
  const pairs = Array.from(text.matchAll(ATTRIBUTE), ([, name = '', quoted, bare = '']) => [
    name,
    quoted?.replace(/\\(["\\])/g, '$1') ?? (/^\d+$/.test(bare) ? Number(bare) : bare),
  ]);
  return Object.fromEntries(pairs) as JsonObject;
}

function commentText({ file, start, end, confidence, ...rest }: JsonObject): string {
  const location = { absolute_file_path: file, line_range: { start, end } };
  return findingText({ ...rest, confidence_score: confidence, code_location: file && location });
}

/** Comments on code become text, and a pull request its address. The rest only repeats the reply and its commands. */
export function withoutDirectives(reply: string): string {
  if (!reply.includes('::')) return reply;
  const text = reply.replace(FENCED_OR_DIRECTIVE, (whole, _fence, name?: string, inside: string = '') => {
    if (!name) return whole;
    const attributes = attributesOf(inside);
    if (name === 'code-comment') return `${commentText(attributes)}\n\n`;
    const { url } = attributes;
    return typeof url === 'string' && reply.split(url).length === 2 ? `${url}\n\n` : '';
  });
  return text === reply ? reply : text.trimEnd() || reply;
}
