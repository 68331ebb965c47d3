// What ACP tells of a tool call.
import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { ActionKind, ActionRow } from '../../api/model/session.ts';
import { asObject, asString } from '../../base/json.ts';
import { commandFacts } from '../kit/command-facts.ts';
import { clip, replacementDiff } from '../kit/rows.ts';
import { hunksOf, pathsOf } from '../kit/tool-calls.ts';
import { toolRow } from '../kit/tool-row.ts';

const CONTEXT_LINES = 3;
const ANY_EDIT = { command: [], edit: ['edit'], read: [] };
const ACTIONS: Partial<Record<string, ActionKind>> = {
  execute: 'command',
  ...{ edit: 'edit', delete: 'edit', move: 'edit' },
  ...{ read: 'read', search: 'read', fetch: 'read' },
};

/** A title may be the model's own account of a command. Only Gemini, which sends no input, puts the command there. */
export function commandOf({ kind, rawInput, title }: ToolCallUpdate): string | undefined {
  return rawInput === undefined && kind === 'execute'
    ? (title ?? undefined)
    : asString(asObject(rawInput).command);
}

export function filesOf({ locations }: ToolCallUpdate): string[] {
  return (locations ?? []).map(({ path }) => path);
}

/** The two texts may be whole files. */
function changedPart({ oldText, newText }: Diff): string {
  const [before, after] = [oldText ?? '', newText].map((text) => text.split(/(?<=\n)/)) as [
    string[],
    string[],
  ];
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  const middle = (lines: string[]): string => lines.slice(start, lines.length - end).join('');
  const context = (lines: string[]): string[] => lines.map((line) => ` ${line.replace(/\n$/, '')}`);
  return [
    ...context(before.slice(0, start).slice(-CONTEXT_LINES)),
    replacementDiff(middle(before), middle(after)),
    ...context(before.slice(before.length - end).slice(0, CONTEXT_LINES)),
  ].join('\n');
}

export function diffOf({ kind, rawInput, content }: ToolCallUpdate): string | undefined {
  const input = asObject(rawInput);
  const unified = hunksOf(asString(input.diff) ?? '');
  const planned = kind === 'edit' && toolRow(ANY_EDIT, kind, input, { id: '', at: null, cwd: null }).diff;
  const changes = (content ?? []).flatMap((item) => (item.type === 'diff' ? changedPart(item) : []));
  return unified || changes.join('\n@@\n') || planned || undefined;
}

export function textOf({ content }: ToolCallUpdate): string {
  const texts = (content ?? []).flatMap((item) =>
    item.type === 'content' && item.content.type === 'text' ? item.content.text : [],
  );
  return clip(texts.join('\n'));
}

/** Undefined while the model is still writing the call's arguments. */
export function actionOf(call: ToolCallUpdate, cwd: string): ActionRow | undefined {
  const action = ACTIONS[call.kind ?? ''] ?? 'other';
  const command = action === 'command' ? commandOf(call) : undefined;
  const files = action === 'edit' ? filesOf(call) : [];
  const isVague = action === 'command' ? command === undefined : action === 'edit' && files.length === 0;
  if (isVague && call.status !== 'in_progress') return undefined;
  return {
    ...{ kind: 'action', id: call.toolCallId, at: Date.now(), tool: call.kind ?? 'tool', outcome: 'running' },
    action,
    ...(command === undefined ? pathsOf(cwd, files) : commandFacts(command, cwd)),
    // These agents do not wait for us, so this is what tells their edit from the person's.
    diff: diffOf(call),
  };
}
