// Finds standing instructions and decisions by their wording, and by how little they resemble the other messages.
import { novelties } from '../novelty.ts';
import type { Quoter } from '../quoting.ts';
import type { Message } from '../state/working-state.ts';

export interface Statement {
  turn: number;
  text: string;
}

const MAX_MESSAGE_CHARS = 40_000;
const MAX_REMARKS = 30;
/** A sentence this short leans on the one before it, as “Don’t do that.” does. */
const DEPENDENT_CHARS = 18;
const FAINT = 0.1;
const MAX_FAINT_DECISIONS = 15;
const MIN_NOVELTY = 0.3;

const COMMAND =
  /(?:^|[,;:(–—] ?|\b(?:and|but|please|pls|so|also|just|you|btw) )(?:never|always|don['’]?t|do not|avoid|stop|no more|only|prefer)\b/i;
const LASTING =
  /\b(?:must|from now on|going forward|in (?:the )?future|at all times|whenever|every time|off.limits|forbidden|not allowed|ask me|bear .{0,10}in mind|keep in mind|remember|constraints?|requirements?|rules?:|i prefer)\b|절대|항상|반드시|금지|지 ?마|앞으로/i;
const OBLIGING =
  /\b(?:ha(?:s|ve) to|needs? to|should(?:n['’]t)?|cannot|can['’]t|only|never|always|make sure|everywhere|instead of|rather than)\b|\bleave .{1,60} alone\b|(?:^|\. )(?:no|use|keep) |, not \w/i;

const CHOICE =
  /\b(?:decid(?:ed|e to)|decision|cho(?:se|sen|ose)|opt(?:ed|ing)? (?:for|to)|(?:go|going|went) with|settled on|ruled out|rejected|switch(?:ed|ing) to|trade-?offs?|(?:I|we) picked|(?:dropped|abandoned|gave up on) the idea|the plan is|on balance|overkill|over-?engineer\w+|stick(?:ing)? with|not worth|deliberately|on purpose|(?:I|we) (?:considered|ended up)|makes? more sense|let['’]s (?:use|go for|stay with|drop))\b|결정|선택했|기로 (?:했|하)/i;
const COMPARISON =
  /\b(?:instead of|rather than|option|approach|alternative|compar(?:ed|ing)|better|safer|simpler|beats|wins|(?:we|I)['’]ll use|will use)\b/i;
const REASON =
  /\b(?:because|since|so that|given|therefore|hence|due to|to (?:avoid|prevent|keep|make|allow|match)|otherwise|for the sake of|so (?:the|an?|it|we|I|they))\b|, (?:so|as|which) |때문에/i;
/** Weighs what is not the case, or sets a reason beside a choice with no word to join them. A label such as “Done:” is no choice. */
const WEIGHING =
  /\b(?:would(?:n['’]t)?|won['’]t|anyway|I (?:prefer|recommend)|lets an?)\b|\w \S+ \S*\w[:;] \w+ \w/i;

function sentencesOf(text: string): string[] {
  return (
    text
      .replace(/```[^]*?(?:```|$)/g, '\n')
      // A list takes its sense from the line that introduces it, and a wrapped line goes on below.
      .replace(/:\n+(?: *(?:[-*•]|\d+[.)]) .{1,120}(?:\n|$)){1,6}/g, (list) =>
        list.replace(/\.?\n+\s*(?:[-*•]|\d+[.)]) /g, ' • '),
      )
      .replace(/(?<=[^\n]{60}[\p{L},])\n(?=\p{Ll})/gu, ' ')
      .split(/\n|(?<=[.!?。])(?<!\b(?:e\.g|i\.e|vs|\d)\.) +/)
      .map((sentence) => sentence.replace(/^\s*(?:[-*•>]|#+) /, '').trim())
      .filter((sentence) => /\p{L}/u.test(sentence))
  );
}

type Ranked = Statement & { weight: number; novelty: number };

/** The likeliest first. What was said twice counts at its later turn. */
function ranked(candidates: (Statement & { weight: number })[]): Ranked[] {
  const distinct = [...new Map(candidates.map((one) => [one.text.toLowerCase(), one])).values()];
  const novelty = novelties(distinct.map(({ text }) => text));
  const score = (one: Ranked): number => one.weight + 2 * one.novelty;
  return distinct
    .map((one, at) => ({ ...one, novelty: novelty[at] ?? 0 }))
    .sort((a, b) => score(b) - score(a) || b.turn - a.turn);
}

function ruleWeight(sentence: string): number {
  if (COMMAND.test(sentence) || LASTING.test(sentence)) return 1;
  return OBLIGING.test(sentence) && !sentence.endsWith('?') ? 0.4 : 0;
}

/** `remarks` have no wording of a rule, but stand out from the person's other messages. */
export function standingInstructions(
  messages: Message[],
  quote: Quoter,
): { rules: Statement[]; remarks: Statement[] } {
  const all = ranked(
    messages
      .filter(({ role }) => role === 'user')
      // Redacted whole: a secret of several lines cannot be recognised one line at a time.
      .flatMap(({ turn, text }) =>
        sentencesOf(quote.ends(text, MAX_MESSAGE_CHARS)).map((sentence, at, sentences) => {
          const weight = ruleWeight(sentence);
          const before = weight > 0 && sentence.length < DEPENDENT_CHARS ? sentences[at - 1] : undefined;
          return { turn, text: before ? `${before} ${sentence}` : sentence, weight };
        }),
      ),
  );
  const isRule = ({ weight, novelty }: Ranked): boolean =>
    weight === 1 || (weight > 0 && novelty >= MIN_NOVELTY);
  const isRemark = (one: Ranked): boolean =>
    !isRule(one) && one.novelty >= MIN_NOVELTY && /\s.*[^?]$/.test(one.text);
  return { rules: all.filter(isRule), remarks: all.filter(isRemark).slice(0, MAX_REMARKS) };
}

function decisionWeight(text: string, role: Message['role']): number {
  if (CHOICE.test(text)) return 1;
  const signs = Number(COMPARISON.test(text)) + Number(REASON.test(text));
  // The person gives reasons for most requests, so one sign is too little.
  if (role !== 'assistant') return signs === 2 ? 0.8 : 0;
  return signs === 0 && WEIGHING.test(text) ? FAINT : 0.4 * signs;
}

export function statedDecisions(messages: Message[], quote: Quoter): Statement[] {
  const candidates = messages
    .filter(({ role, text }) => (role === 'assistant' || role === 'user') && decisionWeight(text, role) > 0)
    .flatMap(({ turn, role, text }) =>
      sentencesOf(quote.ends(text, MAX_MESSAGE_CHARS)).flatMap((sentence, at, sentences) => {
        const weight = sentence.endsWith('?') ? 0 : decisionWeight(sentence, role);
        // The reason often follows in a sentence of its own.
        const reason = weight === 1 && !REASON.test(sentence) ? sentences[at + 1] : undefined;
        // A sentence that only weighs is often the reason for the one before it.
        const choice = weight === FAINT ? sentences[at - 1] : undefined;
        return weight > 0 ? { turn, text: [choice, sentence, reason].filter(Boolean).join(' '), weight } : [];
      }),
    );
  const likely = ranked(candidates).filter(({ weight, novelty }) => weight > 0.5 || novelty >= MIN_NOVELTY);
  return [
    ...likely.filter(({ weight }) => weight > FAINT),
    ...likely.filter(({ weight }) => weight === FAINT).slice(0, MAX_FAINT_DECISIONS),
  ];
}
