// The sections that come from what was said. A brief is read by a model, so it is always in English.
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { counted, type Entry, entry, type Material, sized } from './entries.ts';
import { blockQuote, fenced } from '../quoting.ts';
import { standingInstructions, statedDecisions, type Statement } from './statements.ts';
import type { Message } from '../state/working-state.ts';

const RECENT_MESSAGES = 20;
const MESSAGE_SIZES = [160, 800, 4_000, 20_000];
/** A shorter opening is a greeting, and the goal comes after it. */
const MIN_GOAL_CHARS = 15;
const SPEAKERS = { user: 'Person', assistant: 'Agent', error: 'Error', summary: 'Summary' };

function quoted(
  position: number,
  label: string,
  text: string,
  { quote }: Material,
  sizes = MESSAGE_SIZES,
): Entry {
  return sized(position, text, sizes, (size) => `${label}\n${blockQuote(quote.ends(text, size))}\n`);
}

function openingOf({ messages }: Material): Message[] {
  const prompts = messages.filter(({ role }) => role === 'user');
  const first = prompts.findIndex(({ text }) => text.length >= MIN_GOAL_CHARS);
  return prompts.slice(0, first < 0 || first > 2 ? 1 : first + 1);
}

function spoken({ messages }: Material): Message[] {
  return messages.filter(({ role }) => role !== 'summary');
}

export function goal(material: Material): Entry[] {
  const opening = openingOf(material).map(({ text }) => text);
  return [
    ...(material.goal ? [quoted(0, 'As the person last set it:', material.goal, material)] : []),
    ...(opening.length > 0 ? [quoted(1, 'The person’s first request:', opening.join('\n\n'), material)] : []),
  ];
}

function listed({ turn, text }: Statement, { quote }: Material, note = ''): Entry {
  return entry(turn, () => `- (turn ${turn}${note}) ${quote.line(text, 600)}`);
}

export function constraints(material: Material): Entry[] {
  const { rules, remarks } = standingInstructions(material.messages, material.quote);
  const recentTurn = spoken(material).at(-RECENT_MESSAGES)?.turn ?? 0;
  const older = remarks.filter(({ turn }) => turn > 1 && turn < recentTurn);
  return [
    ...material.facts.map((fact, at, all) => quoted(at - all.length, 'Pinned:', fact, material, [20_000])),
    ...rules.map((rule) => listed(rule, material)),
    ...older.map((one) => listed(one, material, ', remark')),
  ];
}

export function decisions(material: Material): Entry[] {
  const { quote } = material;
  const recorded = material.decisions.map(({ what, why }, at, all) =>
    sized(
      at - all.length,
      what + why,
      [300, 10_000],
      (size) => `- ${quote.line(what, size)} Why: ${quote.line(why, size)}`,
    ),
  );
  return [...recorded, ...statedDecisions(material.messages, quote).map((one) => listed(one, material))];
}

function nextStep({ plan, session, waiting = [], quote }: Material): string {
  const step =
    plan.find(({ status }) => status === 'active') ?? plan.find(({ status }) => status === 'pending');
  const planned = step && `the plan goes on with “${quote.line(step.text, 200)}”.`;
  if (session.status === 'completed' || session.status === 'idle')
    return (
      planned ??
      (waiting.length > 0
        ? 'take up the waiting messages, in order.'
        : 'the last turn was finished. Take up what the last reply leaves open, or ask the person.')
    );
  const unfinished =
    session.status === 'stopped'
      ? 'ask whether the stopped request still stands.'
      : 'finish the latest request.';
  return planned ? `${unfinished} Then ${planned}` : unfinished;
}

export function state(material: Material): Entry[] {
  const { waiting = [] } = material;
  const request = material.messages.findLast(({ role }) => role === 'user');
  const reply = material.messages.findLast(({ role }) => role === 'assistant');
  return [
    entry(3 + waiting.length, () => `Next step: ${nextStep(material)}`),
    ...(request
      ? [
          quoted(
            request.turn > (reply?.turn ?? 0) ? 2 : 0,
            `The latest request (turn ${request.turn}):`,
            request.text,
            material,
          ),
        ]
      : []),
    ...(reply ? [quoted(1, `The agent’s last reply (turn ${reply.turn}):`, reply.text, material)] : []),
    ...waiting.map((text, at) =>
      quoted(
        3 + at,
        `Waiting message ${at + 1} of ${waiting.length}, which the person queued and the agent has not seen:`,
        text,
        material,
      ),
    ),
  ];
}

export function plan({ plan: steps, quote }: Material): Entry[] {
  const entries = steps.map(({ text, status }, at) =>
    entry(
      at,
      () =>
        `- [${status === 'done' ? 'x' : ' '}] ${quote.line(text, 300)}${status === 'active' ? ' (in progress)' : ''}`,
    ),
  );
  const isDone = ({ position }: Entry): number => Number(steps[position]?.status === 'done');
  return entries.sort((a, b) => isDone(a) - isDone(b));
}

/** Each compaction sums up the earlier ones too. */
export function summary({ messages, quote }: Material): Entry[] {
  const last = messages.findLast(({ role }) => role === 'summary');
  if (!last) return [];
  const write = (size: number): string => `Up to turn ${last.turn}:\n${fenced(quote.ends(last.text, size))}`;
  return [sized(0, last.text, [600, 2_000, 8_000, 20_000], write)];
}

export function overview({ session, messages, actions, usage, quote }: Material): Entry[] {
  const turns = messages.findLast(({ role }) => role === 'user')?.turn ?? 0;
  const compactions = messages.filter(({ role }) => role === 'summary').length;
  const model = session.model ? ` with ${quote.line(session.model, 80)}` : '';
  const lines = [
    `${AGENT_NAMES[session.agent]}${model}, session ${session.id}, last active ${quote.line(session.updatedAt, 30)}`,
    ...(session.title ? [`Title: ${quote.line(session.title, 120)}`] : []),
    `${counted(turns, 'turn')}, ${counted(actions.length, 'action')}, ${counted(compactions, 'compaction')}, ${counted(usage.output, 'token')} written`,
  ];
  return lines.map((line, at) => entry(at, () => `- ${line}`));
}

function said({ role, turn, text }: Message, position: number, material: Material): Entry {
  return quoted(position, `${SPEAKERS[role]} (turn ${turn}):`, text, material);
}

export function recent(material: Material): Entry[] {
  return spoken(material)
    .slice(-RECENT_MESSAGES)
    .map((message, at) => said(message, at, material))
    .reverse();
}

/** The person's words first: the agent's can be found again in the files. */
export function history(material: Material): Entry[] {
  const older = spoken(material).slice(0, -RECENT_MESSAGES);
  const isAgents = ({ position }: Entry): number => Number(older[position]?.role !== 'user');
  return older
    .map((message, at) => said(message, at, material))
    .reverse()
    .sort((a, b) => isAgents(a) - isAgents(b));
}

export function instructions({ mode }: Material): Entry[] {
  const text =
    mode === 'wait'
      ? 'Change nothing and run nothing yet. Say in a few lines what you understand the goal and the next step to be, then wait for the person.'
      : 'Continue the work from the next step. Check the files first, as they may have changed. Keep to the standing instructions and decisions, and do not redo what is done.';
  return [entry(0, () => text)];
}
