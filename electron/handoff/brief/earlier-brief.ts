// A session that began with a brief carries on an older one, whose goal and instructions still hold.
import type { Message } from '../state/working-state.ts';

export const TITLE = '# Handoff from';
export const GOAL_HEADING = '## Goal';
export const CONSTRAINTS_HEADING = '## Standing instructions';

function linesUnder(heading: string, brief: string, marker: RegExp): string {
  const section = brief.split(/^(?=## )/m).find((part) => part.startsWith(heading)) ?? '';
  return section
    .split('\n')
    .filter((line) => marker.test(line))
    .map((line) => line.replace(marker, ''))
    .join('\n');
}

/** Puts the person's own words in the brief's place, and keeps the rest as a summary of what came before. */
export function withEarlierBriefUnpacked(messages: Message[]): Message[] {
  const [first, ...rest] = messages;
  if (first?.role !== 'user' || !first.text.startsWith(TITLE)) return messages;
  const goal = linesUnder(GOAL_HEADING, first.text, /^> ?/);
  if (!goal) return messages;
  const rules = linesUnder(CONSTRAINTS_HEADING, first.text, /^- \(turn [^)]*\) /);
  const before = first.text.slice(Math.max(0, first.text.search(/^## (?!Goal|Standing)/m)));
  return [
    { ...first, text: `${goal}\n\n${rules}`.trim() },
    { ...first, role: 'summary', text: before },
    ...rest,
  ];
}
