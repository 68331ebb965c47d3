// CommonMark wants a space outside bold that begins or ends in punctuation or code: `**(필수)**입니다` stays as typed.
// Korean, Japanese and Chinese put none there.

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
}

/** After a slash, it is a glob. */
const STARS = /(?<!\/)(\*\*)/;
const CJK = /[\p{scx=Hangul}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u;

function embolden(parent: MarkdownNode): void {
  if (!parent.children) return;
  parent.children.forEach(embolden);
  const parts = parent.children.flatMap((node) =>
    node.type === 'text' && node.value ? node.value.split(STARS).map((value) => ({ ...node, value })) : node,
  );
  const children: MarkdownNode[] = [];
  let opening = -1;
  parts.forEach((part, at) => {
    const isStars = part.type === 'text' && part.value === '**';
    const outside = [children[opening - 1]?.value?.at(-1), parts[at + 1]?.value?.at(0)];
    if (isStars && opening !== -1 && CJK.test(outside.join(''))) {
      children.push({ type: 'strong', children: children.splice(opening).slice(1) });
      opening = -1;
      return;
    }
    if (isStars) opening = children.length;
    children.push(part);
  });
  parent.children = children;
}

/** A remark plugin. */
export function cjkBold(): typeof embolden {
  return embolden;
}
