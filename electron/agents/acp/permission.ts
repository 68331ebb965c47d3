// An agent's request to use a tool, as a question for the person.
import { randomUUID } from 'node:crypto';
import type { PermissionOption, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { t } from '../../api/language.ts';
import type { Answer, Question } from '../../api/model/pickle.ts';
import { asObject } from '../../base/json.ts';
import { withNothingClipped } from '../kit/rows.ts';
import { commandOf, diffOf, filesOf, textOf } from './tool-calls.ts';

/** A shell tool's arguments that change nothing about what it would do. */
const BESIDE_THE_POINT = /^(commands?|description|timeout|initial_wait)$/;

export function planQuestion(message: string): Question {
  return { id: randomUUID(), kind: 'plan', title: t('Carry out this plan?'), message };
}

export function permissionQuestion(call: ToolCallUpdate, options: PermissionOption[]): Question {
  const command = call.kind === 'execute' ? commandOf(call) : undefined;
  const [diff, files] = [withNothingClipped(() => diffOf(call)), filesOf(call).join(', ')];
  const unshown = Object.entries(diff === undefined ? asObject(call.rawInput) : {}).filter(
    ([name]) => command === undefined || !BESIDE_THE_POINT.test(name),
  );
  const input = unshown.length > 0 ? JSON.stringify(Object.fromEntries(unshown), null, 2) : '';
  const message = [textOf(call), input].filter(Boolean);
  return {
    id: randomUUID(),
    kind: 'permission',
    title:
      command !== undefined
        ? t('Run this command?')
        : diff !== undefined && files
          ? t('Change {{files}}?', { files })
          : t('Allow “{{request}}”?', { request: call.title ?? call.kind ?? '' }),
    options: options.flatMap(({ kind, name }) => (kind === 'allow_always' ? name : [])),
    ...(command !== undefined && { command }),
    ...(diff !== undefined && { diff, path: filesOf(call)[0] }),
    ...(message.length > 0 && { message: message.join('\n\n') }),
  };
}

/** Undefined for an answer that the agent has no option for, which then counts as a cancel. */
export function chosenOption(options: PermissionOption[], { value }: Answer): PermissionOption | undefined {
  return options.find(({ kind, name }) =>
    typeof value === 'boolean'
      ? kind === (value ? 'allow_once' : 'reject_once')
      : kind === 'allow_always' && name === value,
  );
}
