// The older `.txt` transcripts: `user:` and `assistant:` lines, with marked and indented sections.
import { type JsonObject, parseObject } from '../../../base/json.ts';

const MARKER = /^\[(Thinking|Tool call|Tool result)\] ?(.*)$/;

function argumentsIn(lines: string[]): JsonObject {
  const args = new Map<string, string>();
  let name = 'input';
  for (const line of lines) {
    const [, key, value = line] = /^(\w+)(?:: ?|=)(.*)$/.exec(line) ?? [];
    name = key ?? name;
    args.set(name, key || !args.has(name) ? value : `${args.get(name) ?? ''}\n${value}`);
  }
  return (
    parseObject(lines.join('\n')) ?? Object.fromEntries([...args].map(([key, text]) => [key, text.trimEnd()]))
  );
}

function replyRecords(lines: string[], turn: number): JsonObject[] {
  const sections: { marker?: string; rest: string; body: string[] }[] = [];
  for (const line of lines) {
    const [, marker, rest = ''] = MARKER.exec(line) ?? [];
    const last = sections.at(-1);
    if (marker) sections.push({ marker, rest, body: [] });
    else if (last && (!last.marker || !/^\S/.test(line)))
      last.body.push(last.marker ? line.replace(/^ {1,2}|^\t/, '') : line);
    else sections.push({ rest: '', body: [line] });
  }
  let toolCallId = '';
  return sections.map(({ marker, rest, body }, index): JsonObject => {
    const text = body.join('\n').trim();
    if (marker === 'Tool result') return { role: 'tool', content: [{ toolCallId, result: text }] };
    if (marker === 'Thinking')
      return { role: 'assistant', content: [{ type: 'reasoning', text: `${rest}\n${text}`.trim() }] };
    if (!marker) return text ? { role: 'assistant', content: text } : {};
    toolCallId = `${turn}.${index}`;
    const call = {
      type: 'tool-call',
      toolCallId,
      toolName: rest.trim(),
      args: argumentsIn(body.filter(Boolean)),
    };
    return { role: 'assistant', content: [call] };
  });
}

/** The same records that a JSON Lines transcript would hold. */
export function recordsInText(transcript: string): JsonObject[] {
  const turns: { role: string; lines: string[] }[] = [];
  for (const line of transcript.trimStart().split(/\r?\n/)) {
    const role = /^(user|assistant):\s*$/.exec(line)?.[1];
    const last = turns.at(-1);
    // A prompt may itself quote such a line.
    const inPrompt =
      role &&
      last?.role === 'user' &&
      last.lines.includes('<user_query>') &&
      !last.lines.includes('</user_query>');
    if (role && !inPrompt) turns.push({ role, lines: [] });
    else last?.lines.push(line);
  }
  return turns.flatMap(({ role, lines }, turn) =>
    role === 'user' ? { role, content: lines.join('\n') } : replyRecords(lines, turn),
  );
}
