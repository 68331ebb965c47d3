// What a user message really is. Codex's apps wrap the person's words, and send messages of their own.
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { type Answer, linesOf } from '../../kit/answers.ts';
import { tagged, withoutLeading } from '../../kit/blocks.ts';

const CONTEXT_TAGS = ['environment_context', 'user_instructions', 'in-app-browser-context'];
const AUTOMATIC =
  /^\s*<(heartbeat|scheduled-task|codex_delegation|codex_internal_context|goal_context|hook_prompt|subagent_notification|turn_aborted|user_action)[\s>]/;
const WRAPPED = /^\s*((?:#{1,2} [^]*?\n)??)## My request(?: for Codex)?:[ \t]*(?:\n+|$)/;
const AMBIENT = /^# (Context from my IDE setup|Files mentioned by the user|In app browser):/;
const COMMENT = /^## Comment \d+\n([^]*?)^Comment:\n([^]*?)(?=^## Comment \d+$|(?![^]))/gm;
/** A reviewing model's finding, which the person only passed on. */
const FINDING = /^\[P\d\] /;
const ACCEPTED_PLAN = /^(PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*\n)\s*/;
const QUESTION_REPLY = 'send_user_message_question_reply';

export interface Prompt {
  /** The person's own. */
  typed: string;
  answers: Answer[];
  /** Sent in their name. */
  added?: string;
  /** A plan that they accepted. */
  plan?: string;
}

/** Sections ahead of the request: the editor's state, which is left out, and comments on a diff or a page. */
function unwrapped(context: string, typed: string): Prompt {
  const answers: Answer[] = [];
  const added = context
    .split(/^(?=# .+:$)/m)
    .filter((section) => !AMBIENT.test(section))
    .join('')
    .replace(COMMENT, (whole: string, subject: string, text: string) => {
      if (FINDING.test(text)) return whole;
      answers.push({ text, to: subject.trim().replaceAll('\n', ', ') });
      return '';
    });
  return { typed, answers, added: /^[^#\s]/m.test(added) ? added.trim() : undefined };
}

export function promptOf(sent: string): Prompt {
  const text = withoutLeading(sent, CONTEXT_TAGS);
  if (AUTOMATIC.test(text)) return { typed: '', answers: [], added: text };
  if (ACCEPTED_PLAN.test(text)) return { typed: '', answers: [], plan: text.replace(ACCEPTED_PLAN, '') };
  const [wrapper, context = ''] = WRAPPED.exec(text) ?? [];
  const typed = text.slice(wrapper?.length ?? 0);
  const replies = typed.trimStart().startsWith(`<${QUESTION_REPLY}>`)
    ? asObjects(parseObject(`{"replies":${tagged(typed, QUESTION_REPLY) ?? ''}}`)?.replies)
    : [];
  if (!replies.length) return unwrapped(context, typed);
  return {
    typed: '',
    answers: replies.map(({ question, answer }) => ({ text: linesOf(answer), to: asString(question) })),
  };
}

/** The answers to `request_user_input`, which its output holds by question id. */
export function questionAnswers(questions: JsonObject[], output: string): Answer[] {
  const given = asObject(parseObject(output)?.answers);
  return questions
    .filter(({ isSecret }) => !isSecret)
    .map(({ id, question }) => ({
      text: linesOf(asObject(given[asString(id) ?? '']).answers).replace(/^user_note: /m, ''),
      to: asString(question),
    }));
}

/** `/review`, with what the person typed or picked. The prompt that follows it is Codex's. */
export function reviewCommand({ target, user_facing_hint }: JsonObject): string {
  return `/review ${asString(asObject(target).instructions ?? user_facing_hint) ?? ''}`.trim();
}
