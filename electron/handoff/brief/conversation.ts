// Sorts a session's messages by the part that each plays. Only structure counts: wording is no evidence.
import type { Message } from '../state/working-state.ts';

/** A shorter opening is a greeting, and the goal comes after it. */
const MIN_GOAL_CHARS = 15;
const MAX_GREETINGS = 2;
const MAX_LATEST_REQUESTS = 3;
/** So few words lean on what the agent said before them, and more do so after a question. */
const SHORT_REPLY_CHARS = { always: 30, toQuestion: 100 };
const ENDING_CHARS = 200;

/** `at` is its place among all messages. */
export type Placed = Message & { at: number };

export interface Conversation {
  turns: number;
  /** The first request, with any greeting before it. None, if the session began with a task or a plan. */
  opening: Placed[];
  /** A plan that was approved elsewhere, and that the session was started to carry out. */
  openingPlan: Placed | undefined;
  /** The last request, and those before it that got no reply of their own. */
  latest: Placed[];
  /** What the person typed unasked, oldest first. */
  requests: Placed[];
  /** What the person said to a question, a plan or a request for permission. */
  answers: Placed[];
  /** What the agent wrote when it stopped to let the person speak. */
  replies: Placed[];
  /** What the agent wrote between its actions. */
  notes: Placed[];
  plans: Placed[];
  /** The agent's last words before a short request. */
  promptOf: (request: Placed) => Placed | undefined;
}

export function conversationOf(messages: Message[]): Conversation {
  const all = messages.map((message, at) => ({ ...message, at }));
  const typed = all.filter(({ role }) => role === 'user');
  // A message that was sent twice in a row is one message.
  const isRepeated = ({ text, at }: Placed): boolean =>
    all[at + 1]?.role === 'user' && all[at + 1]?.text === text;
  const requests = typed.filter((message) => message.answers === undefined && !isRepeated(message));
  const first = requests.findIndex(({ text }) => text.length >= MIN_GOAL_CHARS);
  const written = all.filter(({ role, plan }) => role === 'assistant' && !plan);
  // A capture of format 1 may not say.
  const isReply = ({ final, at }: Placed): boolean => final ?? all[at + 1]?.role !== 'assistant';
  const replies = written.filter(isReply);
  const openingPlan = all.slice(0, typed[0]?.at).find(({ plan }) => plan === 'approved');
  const replied = replies.findLast(({ at }) => at < (requests.at(-1)?.at ?? 0))?.at ?? -1;
  return {
    openingPlan,
    latest: requests
      .filter(({ at, carriedOver }) => at > replied && !carriedOver)
      .slice(-MAX_LATEST_REQUESTS),
    turns: all.at(-1)?.turn ?? 0,
    opening:
      openingPlan || all.some(({ role }) => role === 'task')
        ? []
        : requests.slice(0, first < 0 || first > MAX_GREETINGS ? 1 : first + 1),
    requests,
    answers: typed.filter(({ answers }) => answers !== undefined),
    replies,
    notes: written.filter((message) => !isReply(message)),
    plans: all.filter(({ plan }) => plan),
    promptOf: ({ text, at }) => {
      const before = all[at - 1];
      if (before?.role !== 'assistant' || text.endsWith('?') || text.startsWith('/')) return undefined;
      const wasAsked = /[?？]/.test(before.text.slice(-ENDING_CHARS));
      return text.length <= SHORT_REPLY_CHARS[wasAsked ? 'toQuestion' : 'always'] ? before : undefined;
    },
  };
}
