const NUMBERED = /^([-+ ]) *(\d+) (.*)$/s;

/** Pi writes each line's number after its sign, the old one but for an added line, and `...` between hunks. */
export function hunksOfNumbered(diff: string): string {
  const hunks: { before: number; after: number; removed: number; added: number; lines: string[] }[] = [];
  let hunk: (typeof hunks)[number] | undefined;
  let growth = 0;
  for (const line of diff.split('\n')) {
    const [, sign, number, text = ''] = NUMBERED.exec(line) ?? [];
    if (!sign) {
      if (line.trim() !== '...') return diff;
      hunk = undefined;
      continue;
    }
    if (!hunk) {
      const before = Number(number) - (sign === '+' ? growth : 0);
      hunks.push((hunk = { before, after: before + growth, removed: 0, added: 0, lines: [] }));
    }
    hunk.lines.push(sign + text);
    if (sign !== '+') hunk.removed++;
    if (sign !== '-') hunk.added++;
    growth += sign === '+' ? 1 : sign === '-' ? -1 : 0;
  }
  return hunks
    .flatMap(({ before, after, removed, added, lines }) => [
      `@@ -${before},${removed} +${after},${added} @@`,
      ...lines,
    ])
    .join('\n');
}
