// An agent's request to use a tool, as a question for the person.
import { randomUUID } from 'node:crypto';
import type { PermissionOption, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { t } from '../../api/language.ts';
import type { Answer, Question } from '../../api/model/pickle.ts';
import { asObject } from '../../base/json.ts';
import { clip } from '../kit/rows.ts';
import { commandOf, diffOf, filesOf, textOf } from './tool-calls.ts';

export function permissionQuestion(call: ToolCallUpdate, options: PermissionOption[]): Question {
  const [command, diff, files] = [commandOf(call), diffOf(call), filesOf(call).join(', ')];
  const input = asObject(call.rawInput);
  // Of any other tool, the person sees every argument.
  const isDescribed = command !== undefined || diff !== undefined || Object.keys(input).length === 0;
  const message = [textOf(call), isDescribed ? '' : clip(JSON.stringify(input, null, 2))].filter(Boolean);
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
    ...(diff !== undefined && { diff }),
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
