// A session's working state as a portable, redacted, versioned JSON document.
import * as z from 'zod';
import { MARKS } from '../api/model/handoff.ts';
import { causeOf, Refusal } from '../api/language.ts';
import { AGENT_IDS, STATUSES } from '../api/model/session.ts';
import { gatherState, type SessionMaterial } from './state/gather.ts';
import { Quoter } from './quoting.ts';
import { loadRedactor, type Redact } from './redaction/redact.ts';
import type { Action, WorkingState } from './state/working-state.ts';

const FORMAT = 'pickle-capture';
const VERSION = 1;
const MESSAGE_CHARS = { user: 20_000, task: 20_000, summary: 20_000, assistant: 4_000, error: 2_000 };
const DIFFS_PER_FILE = 3;

export interface Capture extends WorkingState {
  format: typeof FORMAT;
  version: typeof VERSION;
  /** ISO. */
  capturedAt: string;
}

const text = z.string();
const count = z.number().min(0);

const captureSchema: z.ZodType<Capture> = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  capturedAt: text,
  session: z.object({
    id: text.regex(/^[\w-]{1,80}$/),
    agent: z.enum(AGENT_IDS),
    nativeId: text,
    title: text.nullable(),
    cwd: text.nullable(),
    model: text.nullable(),
    status: z.enum(STATUSES),
    updatedAt: text,
    limitResetsAt: text.nullable(),
  }),
  usage: z.object({ input: count, output: count, cacheRead: count, cacheWrite: count }),
  goal: text.nullable(),
  decisions: z.array(z.object({ what: text, why: text })),
  facts: z.array(text).default([]),
  plan: z.array(z.object({ text, status: z.enum(['pending', 'active', 'done']) })),
  messages: z.array(
    z.object({
      turn: count,
      role: z.enum(['user', 'assistant', 'error', 'summary', 'task']),
      text,
      answers: text.optional(),
      midTurn: z.boolean().optional(),
      plan: z.enum(['proposed', 'approved', 'rejected']).optional(),
      final: z.boolean().optional(),
    }),
  ),
  waiting: z.array(text).optional(),
  actions: z.array(
    z.object({
      index: count,
      rowId: text,
      turn: count,
      kind: z.enum(['command', 'edit', 'read', 'other']),
      tool: text,
      outcome: z.enum(['ok', 'failed', 'interrupted', 'running']),
      inconclusive: z.boolean().optional(),
      silent: z.boolean().optional(),
      paths: z.array(text),
      changed: z.array(text).optional(),
      command: text.optional(),
      cwd: text.optional(),
      input: text.optional(),
      output: text.optional(),
      diff: text.optional(),
      withheld: z.boolean().optional(),
      mark: z.enum(MARKS).optional(),
    }),
  ),
  changedBySubagents: z.array(text).optional(),
  project: z
    .object({
      status: z.array(text),
      commits: z.array(text),
      tree: z.array(text),
      memory: z.array(z.object({ path: text, text })),
    })
    .nullable(),
});

function capturedActions(actions: Action[], quote: Quoter): Action[] {
  const laterDiffs = new Map<string | undefined, number>();
  const capture = ({ command, input, output, diff, ...action }: Action): Action => {
    const later = laterDiffs.get(action.paths[0]) ?? 0;
    if (diff) laterDiffs.set(action.paths[0], later + 1);
    return {
      ...action,
      tool: quote.redact(action.tool),
      paths: action.paths.map(quote.redact),
      changed: action.changed?.map(quote.redact),
      cwd: action.cwd && quote.redact(action.cwd),
      command: command && quote.start(command, 1_000),
      input: input && quote.start(input, 300),
      output: output && quote.errorLines(output, 30),
      diff: diff && later < DIFFS_PER_FILE ? quote.start(diff, 6_000) : undefined,
    };
  };
  return actions.toReversed().map(capture).reverse();
}

export function toCapture(state: WorkingState, redact: Redact): Capture {
  const quote = new Quoter(redact);
  const { session, goal, project } = state;
  return {
    format: FORMAT,
    version: VERSION,
    capturedAt: new Date().toISOString(),
    session: {
      ...session,
      title: session.title && redact(session.title),
      cwd: session.cwd && redact(session.cwd),
    },
    usage: state.usage,
    goal: goal && redact(goal),
    decisions: state.decisions.map(({ what, why }) => ({ what: redact(what), why: redact(why) })),
    facts: state.facts.map(redact),
    plan: state.plan.map((step) => ({ ...step, text: redact(step.text) })),
    messages: state.messages.map((one) => ({
      ...one,
      text: quote.ends(one.text, one.plan ? MESSAGE_CHARS.user : MESSAGE_CHARS[one.role]),
      answers: one.answers && quote.start(one.answers, 1_000),
    })),
    waiting: state.waiting?.map((one) => quote.ends(one, MESSAGE_CHARS.user)),
    actions: capturedActions(state.actions, quote),
    changedBySubagents: state.changedBySubagents?.map(redact),
    project: project && {
      status: project.status.map(redact),
      commits: project.commits.map(redact),
      tree: project.tree.map(redact),
      memory: project.memory.map((file) => ({ path: file.path, text: quote.start(file.text, 8_000) })),
    },
  };
}

/** `patterns` is the setting `redactPatterns`. */
export async function captureSession(
  material: SessionMaterial,
  patterns: readonly string[],
): Promise<Capture> {
  const redact = await loadRedactor(patterns, material.summary.cwd);
  return toCapture(await gatherState(material), redact);
}

/** `name` says where the JSON came from, for the refusal. */
export function parseCapture(json: string, name: string): Capture {
  const refusal = (cause: string): Refusal =>
    new Refusal('{{name}} is not a capture ({{cause}}).', { name, cause });
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw refusal(causeOf(error));
  }
  if (z.object({ format: z.literal(FORMAT), version: z.number().gt(VERSION) }).safeParse(value).success)
    throw new Refusal('{{name}} was captured by a newer Pickle HUD. Update the app to read it.', { name });
  const parsed = captureSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refusal(`${issue?.path.join('.') ?? ''}: ${issue?.message ?? ''}`);
}
