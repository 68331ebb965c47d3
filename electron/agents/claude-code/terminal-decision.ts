import { randomUUID } from 'node:crypto';
import type { Answer } from '../../api/model/pickle.ts';
import { formOf } from '../../api/model/questions.ts';
import { asString } from '../../base/json.ts';
import type { HookDecisions } from '../kit/hooks/hooks.ts';
import { inquiryOf } from './questions.ts';

/** A cancel is no refusal here: the terminal's prompt is still there to answer. */
export const terminalDecision: HookDecisions['decide'] = async (payload, ask) => {
  const inquiry = inquiryOf(payload, asString(payload.cwd) ?? '');
  const answers: Answer[] = [];
  const form = formOf(inquiry.questions.length);
  for (const question of inquiry.questions) {
    const answer = await ask({ id: randomUUID(), ...question, form: form(answers.length) });
    if (!answer || answer.value === null) break;
    answers.push(answer);
    const decision = inquiry.decide(answers);
    if (!decision) continue;
    // Without its input, a hook's approval of a plan is passed over.
    const input = question.kind === 'plan' &&
      decision.behavior === 'allow' && { updatedInput: payload.tool_input };
    return {
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { ...decision, ...input } },
    };
  }
  return null;
};
