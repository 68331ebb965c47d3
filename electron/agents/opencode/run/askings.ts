// What OpenCode asks. Its subagents' requests and the questions of its `question` tool come only over HTTP.
import { randomUUID } from 'node:crypto';
import type { PermissionOption, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { t } from '../../../api/language.ts';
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

/** What a request to leave the project says beside the call's own arguments. */
const ABOUT_FOLDERS = /^(filepath|parentDir|directories|patterns|access)$/;

/** Those that a request wants leave for, as a list in words. Empty for any other request. */
export function outsideFoldersIn(metadata: unknown): string {
  const { parentDir, directories } = asObject(metadata);
  return [parentDir ?? directories]
    .flat()
    .flatMap((folder) => asString(folder) ?? [])
    .join(', ');
}

export function questionAbout(
  call: ToolCallUpdate,
  metadata: unknown,
  options: PermissionOption[],
): Question {
  const folders = outsideFoldersIn(metadata);
  if (!folders) return permissionQuestion(call, options);
  const path = asString(asObject(metadata).filepath) ?? folders;
  const isRead = call.kind === 'read';
  const own = Object.entries(asObject(call.rawInput)).filter(
    ([name, value]) => !ABOUT_FOLDERS.test(name) && !(isRead && value === path),
  );
  const question = permissionQuestion({ ...call, rawInput: Object.fromEntries(own) }, options);
  const message = [t('Outside the project: {{folders}}', { folders }), question.message]
    .filter(Boolean)
    .join('\n\n');
  if ((question.command ?? question.diff) !== undefined) return { ...question, message };
  const title = isRead ? t('Read {{path}}?', { path }) : t('Allow access to {{path}}?', { path });
  return { ...question, title, message };
}

export function permissionAsking({ id, permission, patterns, metadata }: JsonObject): Asking {
  const path = asString(asObject(metadata).filepath);
  const title = [permission, patterns].flat().map(String).join(' ');
  const kind =
    permission === 'bash' || (permission === 'external_directory' && asObject(metadata).command)
      ? ('execute' as const)
      : undefined;
  const call = { toolCallId: '', kind, title, rawInput: metadata, locations: path ? [{ path }] : [] };
  return {
    question: questionAbout(call, metadata, OPTIONS),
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
