// Where the work stands, and what the reader is to do.
import { isSubstantial, standingPlans, toDoListLeftAt, written } from './agent-sections.ts';
import { type BriefInput, type Entry, fixed, quoted } from './entry.ts';
import { answered, question } from './person-sections.ts';

/** Of a turn that has no reply yet. They say how far it got. */
const LAST_NOTES = 3;

export function isFinished({ session: { status } }: BriefInput): boolean {
  return status === 'completed' || status === 'idle';
}

function taskInHand({ conversation: { requests, openingPlan } }: BriefInput): string {
  const last = requests.at(-1);
  if (!last) return openingPlan ? 'the plan' : 'the task';
  return last.midTurn
    ? 'the work that was under way, heeding what was typed meanwhile'
    : 'the latest request';
}

function nextStep(input: BriefInput): string {
  const { plan, session, conversation, waiting = [], quote } = input;
  if (
    standingPlans(conversation).some(({ plan, turn }) => plan === 'proposed' && turn === conversation.turns)
  )
    return 'ask the person whether they approve the plan.';
  const steps = toDoListLeftAt(input) === undefined ? plan : [];
  const step =
    steps.find(({ status }) => status === 'active') ?? steps.find(({ status }) => status === 'pending');
  const planned = step && `the plan goes on with “${quote.line(step.text, 200)}”.`;
  if (isFinished(input))
    return (
      planned ??
      (waiting.length > 0
        ? 'take up the waiting messages, in order.'
        : 'the last turn was finished. Take up what the last reply leaves open, or ask the person.')
    );
  const unfinished =
    session.status === 'stopped'
      ? 'ask whether the stopped request still stands.'
      : `finish ${taskInHand(input)}. Check first how far it got.`;
  return planned ? `${unfinished} Then ${planned}` : unfinished;
}

function latestRequests(input: BriefInput): Entry[] {
  const {
    conversation: { latest, opening, replies, promptOf },
    omitted,
    quote,
  } = input;
  return latest.toReversed().flatMap((request) => {
    if (opening.includes(request) && !omitted.includes('goal')) return [];
    const prompt = promptOf(request);
    const isLatest = request === latest.findLast(({ midTurn }) => !midTurn);
    const asked = isLatest ? 'The latest request' : 'A request that got no reply of its own';
    const label = request.midTurn ? 'Typed while the agent worked' : asked;
    return [
      quoted(request.at, `${label} (turn ${request.turn}):`, request.text, quote),
      ...(prompt && prompt !== replies.at(-1) ? [question(prompt, input)] : []),
    ];
  });
}

export function state(input: BriefInput): Entry[] {
  const { conversation, messages, waiting = [], quote } = input;
  const { requests, answers, replies, notes } = conversation;
  const reply = replies.at(-1);
  const since = Math.max(reply?.at ?? 0, requests.at(-1)?.at ?? 0);
  const isOutdated = reply && reply.at < since;
  return [
    fixed(messages.length + waiting.length, () => `Next step: ${nextStep(input)}`),
    ...latestRequests(input),
    ...answers.slice(-1).flatMap((answer) => (answer.at > since ? answered(answer, input) : [])),
    ...(reply
      ? [
          written(
            reply,
            `The agent’s last reply (turn ${reply.turn}${isOutdated ? ', before the latest request' : ''}):`,
            input,
          ),
        ]
      : []),
    ...waiting.map((text, at) =>
      quoted(
        messages.length + at,
        `Waiting message ${at + 1} of ${waiting.length}, which the person queued and the agent has not seen:`,
        text,
        quote,
      ),
    ),
    ...notes
      .filter(({ at }) => at > since)
      .reverse()
      .filter((note, age) => age < LAST_NOTES || isSubstantial(note))
      .map((note, age): Entry => ({
        ...written(note, 'The agent, while working:', input),
        layer: age < LAST_NOTES ? 'state' : 'notes',
      })),
  ];
}

export function instructions({ mode }: BriefInput): Entry[] {
  const text =
    mode === 'wait'
      ? 'Change nothing and run nothing yet. Say in a few lines what you understand the goal and the next step to be, then wait for the person.'
      : 'Continue the work from the next step. Check the files first, as they may have changed. Keep to the person’s rules and decisions, and do not redo what is done.';
  return [fixed(0, () => text)];
}
