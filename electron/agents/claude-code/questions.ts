// Claude Code's requests to use a tool, as questions for the person, and their answers as its decisions.
import { structuredPatch } from 'diff';
import { t } from '../../api/language.ts';
import type { Answer, Question } from '../../api/model/pickle.ts';
import { inert } from '../../api/wording/words.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../base/json.ts';
import { sideText } from '../kit/files/side-files.ts';
import { withNothingClipped } from '../kit/rows.ts';
import { callRow } from '../kit/tool-calls.ts';
import { structuredDiff, TOOLS } from './read/tools.ts';

const DIFF_DEADLINE_MS = 200;

export type Decision =
  | { behavior: 'allow'; updatedInput?: JsonObject; updatedPermissions?: JsonObject[] }
  | { behavior: 'deny'; message: string };

/** One request. Its questions are put in turn, until `decide` can tell from the answers so far. */
export interface Inquiry {
  questions: Omit<Question, 'id'>[];
  decide(answers: readonly Answer[]): Decision | undefined;
}

export function modeName(mode: string): string {
  const names = new Map([
    ['default', t('Ask first')],
    ['acceptEdits', t('Accept edits')],
    ['plan', t('Plan')],
    ['auto', t('Auto')],
    ['dontAsk', t('Refuse instead of asking')],
    ['bypassPermissions', t('Bypass permissions')],
  ]);
  return names.get(mode) ?? mode;
}

function scopeName(destination: unknown): string | undefined {
  return new Map<unknown, string>([
    ['session', t('in this session')],
    ['localSettings', t('in this project')],
    ['projectSettings', t('in this project, for everyone')],
    ['userSettings', t('in every project')],
  ]).get(destination);
}

/** Undefined for a change that we cannot put into words, which is then not offered. */
function wordsFor({ type, behavior, rules, directories, mode, destination }: JsonObject): string | undefined {
  const scope = scopeName(destination);
  if (!scope) return undefined;
  if (type === 'setMode' && mode === 'acceptEdits') return t('Allow all edits {{scope}}', { scope });
  if (type === 'setMode') return t('Switch to “{{mode}}” {{scope}}', { mode: modeName(String(mode)), scope });
  if (type === 'addDirectories')
    return t('Allow access to {{folders}} {{scope}}', { folders: [directories].flat().join(', '), scope });
  if (type !== 'addRules' || behavior !== 'allow') return undefined;
  const named = asObjects(rules).map(({ toolName, ruleContent }) => {
    const [tool, pattern] = [asString(toolName) ?? '', asString(ruleContent)];
    return !pattern ? tool : TOOLS.command.includes(tool) ? `“${pattern}”` : `${tool} “${pattern}”`;
  });
  return t('Always allow {{what}} {{scope}}', { what: named.join(', '), scope });
}

/** In its terminal's words, by which the model and our reader both know the person's own. */
function refusal({ reason }: Answer): Decision {
  const refused = "The user doesn't want to proceed with this tool use.";
  return { behavior: 'deny', message: reason?.trim() ? `${refused} The user said:\n${reason}` : refused };
}

function approval(question: Omit<Question, 'id'>, changes: JsonObject[], once?: JsonObject[]): Inquiry {
  const choices = new Map(
    changes.flatMap((change) => {
      const words = wordsFor(change);
      return words ? [[inert(words), [change]] as const] : [];
    }),
  );
  return {
    questions: [{ ...question, options: [...choices.keys()] }],
    decide([answer = { value: null }]) {
      const { value } = answer;
      const always = typeof value === 'string' ? choices.get(value) : undefined;
      if (value !== true && !always) return refusal(answer);
      const updatedPermissions = always ? [...always] : once;
      return { behavior: 'allow', ...(updatedPermissions && { updatedPermissions }) };
    },
  };
}

/** Against the file as it is, so that what a `Write` would overwrite shows too. */
function diffOf(
  path: string,
  { content, old_string: old, new_string: fresh, replace_all: all }: JsonObject,
): string {
  const before = sideText(path);
  const isEdit = typeof old === 'string' && typeof fresh === 'string' && old !== '' && before.includes(old);
  const after = isEdit ? before[all ? 'replaceAll' : 'replace'](old, () => fresh) : asString(content);
  if (after === undefined) return '';
  const options = { context: 3, timeout: DIFF_DEADLINE_MS };
  return structuredDiff(structuredPatch('', '', before, after, '', '', options)?.hunks);
}

function permission(request: JsonObject, input: JsonObject, cwd: string): Inquiry {
  const call = callRow(TOOLS, request.tool_name, input, { id: '', at: null, cwd });
  const { action, tool, path } = call;
  const command = action === 'command' ? asString(input.command) : undefined;
  const diff = action === 'edit' && path ? withNothingClipped(() => diffOf(path, input)) : undefined;
  const title =
    command !== undefined
      ? t('Run this command?')
      : diff && path
        ? t('Change {{path}}?', { path })
        : t('Use {{tool}}?', { tool });
  const message = [
    command === undefined ? undefined : asString(input.description),
    input.dangerouslyDisableSandbox === true && t('It would run outside the sandbox.'),
    asString(request.decision_reason),
  ].filter(Boolean);
  return approval(
    {
      kind: 'permission',
      title: inert(title),
      ...(message.length > 0 && { message: inert(message.join('\n')) }),
      ...(diff ? { diff, path } : { command: command ?? JSON.stringify(input, null, 2) }),
    },
    request.suppress_always_allow_rule || request.auto_mode_unchecked
      ? []
      : asObjects(request.permission_suggestions),
  );
}

function plan(input: JsonObject): Inquiry {
  const into = (mode: string): JsonObject[] => [{ type: 'setMode', mode, destination: 'session' }];
  const title = t('Carry out this plan?');
  return approval(
    { kind: 'plan', title, message: asString(input.plan) ?? '' },
    into('acceptEdits'),
    into('default'),
  );
}

function choices(input: JsonObject): Inquiry {
  const asked = asObjects(input.questions);
  return {
    questions: asked.map(({ question, options, multiSelect }) => ({
      kind: 'select',
      title: inert(asString(question) ?? ''),
      options: asObjects(options).map(({ label }) => asString(label) ?? ''),
      descriptions: asObjects(options).map(({ description }) => asString(description) ?? ''),
      multiple: multiSelect === true,
      takesText: true,
    })),
    decide(given) {
      const declined = given.find(({ value }) => value === null || value === false);
      if (declined) return refusal(declined);
      if (given.length < asked.length) return undefined;
      const answers = Object.fromEntries(
        asked.map(({ question }, index) => [String(question), [given[index]?.value].flat().join(', ')]),
      );
      return { behavior: 'allow', updatedInput: { ...input, answers } };
    },
  };
}

/** `request` is a `can_use_tool` request, or the payload of a `PermissionRequest` hook. */
export function inquiryOf(request: JsonObject, cwd: string): Inquiry {
  const input = asObject(request.input ?? request.tool_input);
  if (request.tool_name === 'ExitPlanMode') return plan(input);
  const hasChoices = request.tool_name === 'AskUserQuestion' && asObjects(input.questions).length > 0;
  return hasChoices ? choices(input) : permission(request, input, cwd);
}
