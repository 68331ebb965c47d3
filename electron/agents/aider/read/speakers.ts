// Tells who wrote each line of a run. Replies are unescaped, so they can hold `####` and `>` lines too.

export interface Passage {
  speaker: 'person' | 'aider' | 'model';
  /** Of its first line within the run. */
  line: number;
  text: string;
}

const PROMPT = /^####(?: |$)/;
const OUTPUT = /^>(?: |$)/;
const HEADER = /^# aider chat started at [\d :-]+$/;
const MAX_OUTPUT_LINES = 200;

/** Aider ends the person's lines and its own with two spaces. */
const isMarked = (line: string): boolean => line.endsWith('  ');

/** Output of several lines has `>` on the first and the two spaces on the last. */
function endOfOutput(lines: string[], first: number, inReply: boolean): number | null {
  for (let index = first; index < Math.min(lines.length, first + MAX_OUTPUT_LINES); index++) {
    const line = lines[index] ?? '';
    if (index > first && (OUTPUT.test(line) || PROMPT.test(line) || (inReply && !line))) break;
    if (isMarked(line)) return index;
  }
  return null;
}

export function passagesOf(run: string): Passage[] {
  const lines = run.replace(/^\uFEFF/, '').split(/\r?\n/);
  if (HEADER.test(lines[0] ?? '')) lines[0] = '';
  // An editor that trims lines takes the marks away.
  const hasMarks = lines.some((line) => isMarked(line) && (OUTPUT.test(line) || PROMPT.test(line)));
  const passages: Passage[] = [];

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const last = passages.at(-1);
    const inReply = last?.speaker === 'model';
    const outputEnd = OUTPUT.test(line) ? (hasMarks ? endOfOutput(lines, index, inReply) : index) : null;

    if (PROMPT.test(line) && (hasMarks ? isMarked(line) : !inReply)) {
      const text = line.slice('#### '.length).replace(/ {2}$/, '');
      if (last?.speaker === 'person' && PROMPT.test(lines[index - 1] ?? '')) last.text += `\n${text}`;
      else passages.push({ speaker: 'person', line: index, text });
    } else if (outputEnd !== null) {
      const text = lines.slice(index, outputEnd + 1).join('\n');
      passages.push({ speaker: 'aider', line: index, text: text.slice(1).trim() });
      index = outputEnd;
    } else if (inReply) last.text += `\n${line}`;
    else if (line.trim()) passages.push({ speaker: 'model', line: index, text: line });
  }
  return passages;
}
