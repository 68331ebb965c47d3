// The sections that hold the person's own words. A brief is read by a model, so it is always in English.
import { blockQuote } from '../quoting.ts';
import { foldPastes } from '../pasted-text.ts';
import { sectionOfReply, standingPlans, withShortLinks } from './agent-sections.ts';
import type { Placed } from './conversation.ts';
import { type BriefInput, type Entry, quoted } from './entry.ts';

const QUESTION_CHARS = 300;

export function pinned({ goal, facts, decisions, omitted, quote }: BriefInput): Entry[] {
  const recorded = omitted.includes('decisions') ? [] : decisions;
  return [
    ...(goal && !omitted.includes('goal') ? [{ label: 'Goal:', text: goal }] : []),
    ...facts.map((text) => ({ label: 'Remember:', text })),
    ...recorded.map(({ what, why }) => ({ label: 'Decision:', text: `${what} Why: ${why}` })),
  ].map(({ label, text }, at) => quoted(at, label, text, quote));
}

export function goal({ conversation, messages, omitted, quote }: BriefInput): Entry[] {
  const { opening, openingPlan, requests } = conversation;
  if (openingPlan) {
    const isBelow = !omitted.includes('plan') && standingPlans(conversation).includes(openingPlan);
    const text = isBelow ? openingPlan.text.trim().split('\n', 1).join('') : openingPlan.text;
    return [
      quoted(
        0,
        `The session began with a plan that the person approved${isBelow ? ' (see Plan)' : ''}:`,
        text,
        quote,
      ),
    ];
  }
  const task = messages.find(({ role }) => role === 'task');
  if (opening.length === 0)
    return task ? [quoted(0, 'The agent that started this one asked:', task.text, quote)] : [];
  const label =
    requests.length > opening.length
      ? 'The person’s first request. Later ones may have changed or finished it:'
      : 'The person’s request:';
  return [quoted(0, label, opening.map(({ text }) => text).join('\n\n'), quote)];
}

export function answered({ at, turn, text, answers = '' }: Placed, { quote }: BriefInput): Entry {
  const write = (maxChars: number): string =>
    `Turn ${turn}, in answer to “${quote.line(answers, QUESTION_CHARS)}”:\n${blockQuote(quote.message(text, maxChars))}\n`;
  return { position: at, fullSize: text.length, write };
}

export function decisions(input: BriefInput): Entry[] {
  return input.conversation.answers.map((answer) => answered(answer, input)).reverse();
}

/** The end of the reply that a short request leans on. */
export function question({ at, text }: Placed, { session, quote }: BriefInput): Entry {
  const write = (): string =>
    `The agent had said: “${quote.lastWords(withShortLinks(text, session.cwd), QUESTION_CHARS)}”`;
  return { position: at, fullSize: 0, write };
}

/** Newest first, but whatever the person said again later comes last. */
function byImportance(requests: Placed[]): Placed[] {
  const keyOf = ({ text }: Placed): string => text.toLowerCase().replace(/\d+/g, '');
  const latest = new Map(requests.map((request) => [keyOf(request), request]));
  const isRepeat = (request: Placed): number => Number(latest.get(keyOf(request)) !== request);
  return requests.toReversed().sort((a, b) => isRepeat(a) - isRepeat(b));
}

/** All that the person typed between the first request and the latest: any of it may be a rule. */
export function constraints(input: BriefInput): Entry[] {
  const { conversation, omitted, quote } = input;
  const { opening, latest } = conversation;
  const requests = conversation.requests.filter(
    (request) => !opening.includes(request) && !latest.includes(request),
  );
  return byImportance(requests).flatMap((request) => {
    const { at, turn, text, carriedOver } = request;
    const label = carriedOver ? 'Before the last handoff:' : `Turn ${turn}:`;
    const folded: Entry = {
      position: at,
      fullSize: foldPastes(text) === text ? text.length : Infinity,
      write: (maxChars) => `${label}\n${blockQuote(quote.message(text, maxChars, maxChars < Infinity))}\n`,
    };
    const prompt = conversation.promptOf(request);
    return prompt && !omitted.includes(sectionOfReply(prompt, conversation))
      ? [folded, { ...question(prompt, input), layer: 'questions' as const }]
      : folded;
  });
}
