// Puts each kind of request to the person, and words the answer as Codex takes it.
import { commandLine } from '../../../../native/os/shell-words.ts';
import { t } from '../../../api/language.ts';
import type { Answer, Question } from '../../../api/model/pickle.ts';
import { formOf } from '../../../api/model/questions.ts';
import type { ActionRow } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../../base/json.ts';
import { typedCommand } from './items.ts';

export type Ask = (question: Omit<Question, 'id'>) => Promise<Answer['value']>;

/** What to send back for each of Codex's ways to allow something beyond this once, by its label. */
type Choices<Reply> = Map<string, Reply>;

function lines(...parts: unknown[]): string | undefined {
  return parts.filter((part) => typeof part === 'string' && part).join('\n') || undefined;
}

function stringsIn(value: unknown): string[] {
  return [value].flat().flatMap((one) => asString(one) ?? []);
}

function labelOf(decision: unknown): string | undefined {
  if (decision === 'acceptForSession') return t('Allow for the rest of this session');
  const { acceptWithExecpolicyAmendment: rule, applyNetworkPolicyAmendment: network } = asObject(decision);
  const prefix = commandLine(stringsIn(asObject(rule).execpolicy_amendment));
  if (rule) return t('Always allow commands that start with “{{prefix}}”', { prefix });
  const { host, action } = asObject(asObject(network).network_policy_amendment);
  // An option counts as an approval, so a standing refusal cannot be one.
  return action === 'allow' ? t('Always allow connections to {{host}}', { host: String(host) }) : undefined;
}

/** `decline` lets the turn go on, and `cancel` ends it. */
async function decide(
  ask: Ask,
  question: Omit<Question, 'id' | 'kind'>,
  choices: Choices<unknown>,
): Promise<{ decision: unknown }> {
  const value = await ask({ ...question, kind: 'permission', options: [...choices.keys()] });
  if (value === null) return { decision: 'cancel' };
  return { decision: value === true ? 'accept' : (choices.get(String(value)) ?? 'decline') };
}

function accessLines(permissions: unknown): string[] {
  const { network, fileSystem } = asObject(permissions);
  const { read, write, entries } = asObject(fileSystem);
  const listed = asObjects(entries).map(({ access, path }) => {
    const { path: file, pattern, value } = asObject(path);
    return { access, path: asString(file ?? pattern) ?? JSON.stringify(value) };
  });
  const paths = (access: string, plain: unknown): string[] => [
    ...new Set([...stringsIn(plain), ...listed.flatMap((one) => (one.access === access ? one.path : []))]),
  ];
  return [
    ...(asObject(network).enabled ? [t('Use the network')] : []),
    ...paths('read', read).map((path) => t('Read {{path}}', { path })),
    ...paths('write', write).map((path) => t('Write to {{path}}', { path })),
  ];
}

export function askToRun(params: JsonObject, ask: Ask, cwd: string | null): Promise<object> {
  const offered: unknown[] = Array.isArray(params.availableDecisions) ? params.availableDecisions : [];
  const choices = offered.flatMap((decision): [string, unknown][] => {
    const label = labelOf(decision);
    return label ? [[label, decision]] : [];
  });
  const host = asString(asObject(params.networkApprovalContext).host);
  const [command, folder] = [asString(params.command), asString(params.cwd)];
  const title =
    params.kind === 'writeStdin' ? t('Send this input to a running command?') : t('Run this command?');
  const question = {
    title: host ? t('Allow a connection to {{host}}?', { host }) : title,
    message: lines(
      params.reason,
      folder && folder !== cwd && t('In {{folder}}', { folder }),
      ...accessLines(params.additionalPermissions),
    ),
    command: command && typedCommand(command),
  };
  return decide(ask, question, new Map(choices));
}

export function askToEdit({ reason, grantRoot }: JsonObject, ask: Ask, edit: ActionRow): Promise<object> {
  const path = asString(grantRoot);
  const question = {
    title: t('Make these changes?'),
    message: lines(reason, ...(edit.paths ?? [edit.path]), path && t('Write to {{path}}', { path })),
    diff: edit.diff,
    path: edit.path,
  };
  const always = t('Allow changes to these files for the rest of this session');
  return decide(ask, question, new Map([[always, 'acceptForSession']]));
}

export async function askForAccess({ reason, permissions }: JsonObject, ask: Ask): Promise<object> {
  const always = t('Allow for the rest of this session');
  const value = await ask({
    kind: 'permission',
    title: t('Allow more access for this turn?'),
    message: lines(reason, ...accessLines(permissions)),
    options: [always],
  });
  const granted = value === true || value === always;
  return { permissions: granted ? permissions : {}, scope: value === always ? 'session' : 'turn' };
}

export async function askQuestions({ questions }: JsonObject, ask: Ask): Promise<object> {
  const answers: [string, object][] = [];
  const form = formOf(asObjects(questions).length);
  for (const { id, question, options, isOther, isSecret } of asObjects(questions)) {
    const offered = asObjects(options);
    const about = {
      title: asString(question) ?? '',
      form: form(answers.length),
      ...(isSecret === true && { secret: true }),
    };
    const value = await ask(
      offered.length === 0
        ? { ...about, kind: 'input' }
        : {
            ...{ ...about, kind: 'select', takesText: isOther === true },
            options: offered.map(({ label }) => asString(label) ?? ''),
            descriptions: offered.map(({ description }) => asString(description) ?? ''),
          },
    );
    if (value === null) break;
    answers.push([String(id), { answers: stringsIn(value) }]);
  }
  return { answers: Object.fromEntries(answers) };
}

/** Each value by what the person is shown of it. */
function choicesOf({ enum: plain, enumNames, oneOf, anyOf }: JsonObject): Choices<string> {
  const titled = asObjects(oneOf ?? anyOf);
  const values = stringsIn(plain ?? titled.map((option) => option.const));
  const titles = stringsIn(enumNames ?? titled.map(({ title }) => title));
  const areTelling = new Set(titles).size === values.length;
  return new Map(values.map((value, at) => [(areTelling && titles[at]) || value, value]));
}

/** Null when the person cancels, and undefined for an optional field that they leave empty. */
async function askForField(name: string, field: JsonObject, isRequired: boolean, ask: Ask): Promise<unknown> {
  const about = { title: asString(field.title) ?? name, message: asString(field.description) };
  if (field.type === 'boolean') return ask({ ...about, kind: 'confirm' });
  const multiple = field.type === 'array';
  const choices = choicesOf(multiple ? asObject(field.items) : field);
  const options = [...choices.keys()];
  const isNumber = field.type === 'number' || field.type === 'integer';
  const number = isNumber ? { whole: field.type === 'integer', optional: !isRequired } : undefined;
  const value = await ask(
    options.length > 0
      ? { ...about, kind: 'select', options, multiple }
      : { ...about, kind: 'input', number },
  );
  if (value === null) return null;
  if (value === '' && !isRequired) return undefined;
  const given = stringsIn(value).map((label) => choices.get(label) ?? label);
  return isNumber ? Number(value) : multiple ? given : given[0];
}

/** An MCP server's form or link. Codex asks leave to call an MCP tool in this way too, as a form without fields. */
export async function askForServer(params: JsonObject, ask: Ask): Promise<object> {
  const { persist, tool_params: input } = asObject(params._meta);
  const labels: Record<string, string> = {
    session: t('Allow for the rest of this session'),
    always: t('Always allow'),
  };
  const choices: Choices<string> = new Map(
    Object.entries(labels).flatMap(([scope, label]) =>
      stringsIn(persist).includes(scope) ? [[label, scope]] : [],
    ),
  );
  const value = await ask({
    kind: 'permission',
    title: asString(params.message) ?? '',
    message: lines(t('From the MCP server “{{name}}”', { name: String(params.serverName) }), params.url),
    command: isObject(input) ? JSON.stringify(input, null, 2) : undefined,
    options: [...choices.keys()],
  });
  if (!value) return { action: value === null ? 'cancel' : 'decline' };
  const content: [string, unknown][] = [];
  const { properties, required } = asObject(params.requestedSchema);
  const fields = Object.entries(asObject(properties));
  const form = formOf(fields.length, { isRecorded: false });
  for (const [position, [name, field]] of fields.entries()) {
    const askInForm: Ask = (question) => ask({ ...question, form: form(position) });
    const given = await askForField(name, asObject(field), stringsIn(required).includes(name), askInForm);
    if (given === null) return { action: 'cancel' };
    if (given !== undefined) content.push([name, given]);
  }
  const scope = choices.get(String(value));
  return { action: 'accept', content: Object.fromEntries(content), _meta: scope ? { persist: scope } : null };
}
