// A session that was given a brief carries on an older one, whose person's words still hold.
import type { Message } from '../state/working-state.ts';

export const TITLE = '# Handoff from';
export const HEADINGS = {
  pinned: '## Pinned by the person',
  goal: '## Goal',
  state: '## Current state and next step',
  decisions: '## Decisions',
  constraints: '## What the person said',
  instructions: '## Resume instructions',
};

const FENCED = /^(`{3,})[^`\n]*\n[^]*?\n\1$/gm;
/** Every label of the agent's words begins alike. */
const PERSONS_QUOTE = /^(?!The agent|>)(.+):\n((?:>[^\n]*(?:\n|$))+)/gm;
/** As briefs listed the person's rules before they quoted whole messages. */
const LISTED_RULE = /^- \(turn [^)]*\) (.+)/gm;

function personsWords(section: string): string[] {
  return Array.from(section.matchAll(PERSONS_QUOTE), ([, label = '', quote = '']) => {
    const question = /in answer to (“.*”)$/.exec(label)?.[1];
    const words = quote.replace(/^> ?/gm, '').trim();
    return question ? `To ${question}: ${words}` : words;
  });
}

function unpacked(brief: Message): Message[] {
  // Fenced output could otherwise pass for the person's words.
  const sections = brief.text.replace(FENCED, '').split(/^(?=## )/m);
  const under = (heading: string): string => sections.find((part) => part.startsWith(heading)) ?? '';
  const { goal, constraints, decisions, state, pinned, instructions } = HEADINGS;
  const words = [
    ...[goal, constraints, decisions, state, pinned].flatMap((heading) => personsWords(under(heading))),
    ...Array.from(under('## Standing instructions').matchAll(LISTED_RULE), ([, rule = '']) => rule),
  ];
  if (words.length === 0) return [brief];
  const work = [state, '## Plan', '## Changed files', '## Failing commands'].map(under).join('').trim();
  const typedAfter = under(instructions).split('\n\n').slice(2).join('\n\n').trim();
  return [
    ...[...new Set(words)].map((text) => ({ ...brief, text, carriedOver: true })),
    { ...brief, role: 'summary', text: work },
    { ...brief, text: typedAfter || 'Continue from the handoff.' },
  ];
}

/** Puts the person's own words in a brief's place, and keeps the state of the work as a summary. */
export function withBriefsUnpacked(messages: Message[]): Message[] {
  const isBrief = ({ role, text }: Message): boolean => role === 'user' && text.startsWith(TITLE);
  if (!messages.some(isBrief)) return messages;
  const known = new Set(messages.map(({ text }) => text));
  return messages.flatMap((message) =>
    isBrief(message)
      ? unpacked(message).filter(({ text, carriedOver }) => !carriedOver || !known.has(text))
      : message,
  );
}
