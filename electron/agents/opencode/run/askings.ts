// What OpenCode asks only over HTTP: its subagents' requests, and the questions of its `question` tool.
import { randomUUID } from 'node:crypto';
import type { PermissionOption } from '@agentclientprotocol/sdk';
import type { Answer, Question } from '../../../api/model/pickle.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { chosenOption, permissionQuestion } from '../../acp/permission.ts';

export interface Asking {
  question: Question;
  /** The next question of the same request, or what to post. */
  answer(answer: Answer): Asking | { path: string; body: object };
}

/** As it offers them over ACP. */
const OPTIONS: PermissionOption[] = [
  { optionId: 'once', kind: 'allow_once', name: 'Allow once' },
  { optionId: 'always', kind: 'allow_always', name: 'Always allow' },
];

export function permissionAsking({ id, permission, patterns, metadata }: JsonObject): Asking {
  const path = asString(asObject(metadata).filepath);
  const title = [permission, patterns].flat().map(String).join(' ');
  const kind = permission === 'bash' ? ('execute' as const) : undefined;
  const call = { toolCallId: '', kind, title, rawInput: metadata, locations: path ? [{ path }] : [] };
  return {
    question: permissionQuestion(call, OPTIONS),
    answer: (answer) => ({
      path: `/permission/${String(id)}/reply`,
      body: {
        reply: chosenOption(OPTIONS, answer)?.optionId ?? 'reject',
        message: answer.reason || undefined,
      },
    }),
  };
}

/** One request can hold several questions, which are put one after another. */
export function questionAsking(request: JsonObject, answers: string[][] = []): Asking {
  const all = asObjects(request.questions);
  const { question, options, multiple, custom } = all[answers.length] ?? {};
  const path = `/question/${String(request.id)}`;
  return {
    question: {
      id: randomUUID(),
      kind: 'select',
      title: asString(question) ?? '',
      options: asObjects(options).map(({ label }) => asString(label) ?? ''),
      descriptions: asObjects(options).map(({ description }) => asString(description) ?? ''),
      multiple: multiple === true,
      takesText: custom !== false,
    },
    answer({ value }) {
      if (value === null) return { path: `${path}/reject`, body: {} };
      const given = [...answers, [value].flat().map(String)];
      return given.length < all.length
        ? questionAsking(request, given)
        : { path: `${path}/reply`, body: { answers: given } };
    },
  };
}
