// What we put before a message, such as a brief. It is stored in the agent's file, so this is a stored format.
import type { Row, UserRow } from '../../api/model/session.ts';

const PREFACE = /^\u200b?<pickle-hud-(\w+)>\n([^]*?)\n<\/pickle-hud-\1>\s*/;

/** Puts `words` before a message, in its preface if it has one. The tag is one that nothing in them can close. */
export function addToPreface(words: string, message: string): string {
  const preface = [words, PREFACE.exec(message)?.[2]].filter(Boolean).join('\n\n');
  const typed = typedPart(message);
  let tag = 'note';
  while (preface.includes(`</pickle-hud-${tag}>`)) tag += 'x';
  return `<pickle-hud-${tag}>\n${preface}\n</pickle-hud-${tag}>${typed && '\n\n'}${typed}`;
}

/** A message that is all ours, for an agent that is to take up an unfinished turn. */
export function carryOnMessage(): string {
  return addToPreface(
    'The previous attempt ended early. Carry on with the request from where it stopped.',
    '',
  );
}

export function typedPart(text: string): string {
  return text.replace(PREFACE, '');
}

/** A prompt as the person typed it. One that was all ours is not theirs. */
export function withoutPreface(row: UserRow): Row {
  const text = typedPart(row.text);
  if (text === row.text) return row;
  return text || row.images?.length
    ? { ...row, text }
    : { kind: 'system', id: row.id, at: row.at, text: 'Pickle HUD asked the agent to carry on.' };
}
