function longerThanAnyRun(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Nothing inside can close the fence. */
export function fenced(text: string, label = 'data'): string {
  const fence = longerThanAnyRun(text, 3);
  return `${fence}${label}\n${text}\n${fence}`;
}

export function code(line: string): string {
  const ticks = longerThanAnyRun(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}
