// The sections that hold what the agent wrote.
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { fenced } from '../../base/markdown.ts';
import type { Conversation, Placed } from './conversation.ts';
import { counted } from '../../api/wording/words.ts';
import { type BriefInput, type Entry, fixed, quoted } from './entry.ts';

const RECENT_TURNS = 10;
/** A shorter note only announces the next action. */
const MIN_NOTE_CHARS = 300;
const TO_DO_TOOL = /to_?do|update_?plan|task_?(?:create|update)/i;
const PLAN_VERDICTS = {
  approved: 'which the person approved',
  proposed: 'which the person has not approved yet',
  rejected: 'which the person did not accept',
};

export function isSubstantial(note: Placed): boolean {
  return note.text.length >= MIN_NOTE_CHARS;
}

/** A link to a local file says its path twice. */
export function withShortLinks(text: string, cwd: string | null): string {
  return text.replace(
    /\[([^\]\n]{1,200})\]\(\[?(\/[^)\]\s]{1,400})\]?\)/g,
    (link, name: string, target: string) => {
      if (cwd === null || !target.startsWith(`${cwd}/`)) return link;
      const path = target.slice(cwd.length + 1);
      return path.includes(name.replaceAll('`', '')) ? path : `${name} (${path})`;
    },
  );
}

export function written({ at, text }: Placed, label: string, { session, quote }: BriefInput): Entry {
  return quoted(at, label, withShortLinks(text, session.cwd), quote);
}

function planned(message: Placed, input: BriefInput): Entry {
  const { turn, at, plan = 'proposed' } = message;
  const report = plan === 'approved' ? input.conversation.replies.find((reply) => reply.at > at) : undefined;
  const since = report
    ? `. It describes things before the work that the agent reported on in turn ${report.turn}, and may be done`
    : '';
  return written(message, `The agent’s plan of turn ${turn}, ${PLAN_VERDICTS[plan]}${since}:`, input);
}

/** The last plan that was approved, and a later one that still waits for the person. */
export function standingPlans({ plans }: Conversation): Placed[] {
  const last = plans.at(-1);
  const approved = plans.findLast(({ plan }) => plan === 'approved');
  return [...(last?.plan === 'proposed' ? [last] : []), ...(approved ? [approved] : [])];
}

/** The turn in which the to-do list last changed, if the person has asked for something else since. */
export function toDoListLeftAt({ actions, conversation }: BriefInput): number | undefined {
  const turn = actions.findLast(({ tool }) => TO_DO_TOOL.test(tool))?.turn;
  const asked = conversation.requests.findLast(({ midTurn }) => !midTurn)?.turn ?? 0;
  return turn !== undefined && turn < asked ? turn : undefined;
}

export function plan(input: BriefInput): Entry[] {
  const { plan: steps, messages, conversation, quote } = input;
  const leftAt = toDoListLeftAt(input);
  const isOver = leftAt !== undefined && steps.every(({ status }) => status === 'done');
  const title = leftAt === undefined ? 'To-do list:' : `To-do list, not updated since turn ${leftAt}:`;
  const items = (isOver ? [] : steps).map(({ text, status }, at) => ({
    isDone: status === 'done',
    ...fixed(
      messages.length + 1 + at,
      () =>
        `- [${status === 'done' ? 'x' : ' '}] ${quote.line(text, 300)}${status === 'active' ? ' (in progress)' : ''}`,
    ),
  }));
  return [
    ...standingPlans(conversation).map((message) => planned(message, input)),
    ...(items.length > 0 ? [fixed(messages.length, () => title)] : []),
    ...items.sort((a, b) => Number(a.isDone) - Number(b.isDone)),
  ];
}

/** Each compaction sums up the earlier ones too. */
export function summary({ messages, quote }: BriefInput): Entry[] {
  const last = messages.findLast(({ role }) => role === 'summary');
  if (!last?.text) return [];
  const write = (maxChars: number): string =>
    `As things stood at turn ${last.turn}:\n${fenced(quote.message(last.text, maxChars))}`;
  return [{ position: 0, fullSize: last.text.length, write }];
}

export function overview({ session, messages, conversation, actions, quote }: BriefInput): Entry[] {
  const compactions = messages.filter(({ role }) => role === 'summary').length;
  const model = session.model ? ` with ${quote.line(session.model, 80)}` : '';
  const lines = [
    `${AGENT_NAMES[session.agent]}${model}, session ${session.id}, last active ${quote.line(session.updatedAt, 30)}`,
    ...(session.title ? [`Title: ${quote.line(session.title, 120)}`] : []),
    `${counted(conversation.turns, 'turn')}, ${counted(actions.length, 'action')}, ${counted(compactions, 'compaction')}`,
  ];
  return lines.map((line, at) => fixed(at, () => `- ${line}`));
}

export function sectionOfReply({ turn }: Placed, { turns }: Conversation): 'recent' | 'history' {
  return turn > turns - RECENT_TURNS ? 'recent' : 'history';
}

/** Newest first. The last reply, and the notes after it, belong to the state. */
function earlierReplies(section: 'recent' | 'history', input: BriefInput): Entry[] {
  const { conversation } = input;
  const { replies, notes, plans, requests } = conversation;
  const own = (messages: Placed[]): Placed[] =>
    messages.filter((message) => sectionOfReply(message, conversation) === section).reverse();
  const stateBegins = Math.max(replies.at(-1)?.at ?? 0, requests.at(-1)?.at ?? 0);
  const substantial = notes.filter((note) => note.at < stateBegins && isSubstantial(note));
  const rejected = plans.slice(-1).filter(({ plan }) => plan === 'rejected');
  return [
    ...own(rejected).map((message): Entry => ({ ...planned(message, input), layer: 'previousReply' })),
    ...own(replies.slice(0, -1)).map((reply): Entry => ({
      ...written(reply, `The agent, turn ${reply.turn}:`, input),
      layer: reply === replies.at(-2) ? 'previousReply' : section,
    })),
    ...own(substantial).map((note): Entry => ({
      ...written(note, `The agent, while working in turn ${note.turn}:`, input),
      layer: 'notes',
    })),
  ];
}

export const recent = (input: BriefInput): Entry[] => earlierReplies('recent', input);
export const history = (input: BriefInput): Entry[] => earlierReplies('history', input);
