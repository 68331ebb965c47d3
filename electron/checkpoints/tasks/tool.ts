// What every task tool shares, whichever transport carries it.
import { basename, dirname, join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../api/language.ts';
import type { CommandCheckpoint } from '../../api/model/checkpoints.ts';
import { MAX_NOTE_CHARS, type Task } from '../../api/model/tasks.ts';
import { excerpt } from '../../api/wording/words.ts';
import type { Redact } from '../../handoff/redaction/redact.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { realFolder } from '../../base/paths.ts';
import type { Database } from '../../store/database.ts';
import { followMovedFolder } from '../moved-folder.ts';
import { type NameKind, type WorkspaceRedactor, redactorFor } from '../workspace-redactor.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import type { Actor } from './changes.ts';

/** For the lists in one reply. */
const LIST_CHARS = 8000;
const NOTE_CHARS = 200;
const FILES_SHOWN = 3;
const NAME_FIELDS = new Map<string, NameKind>([
  ['workflow', 'workflow'],
  ['agent', 'agent'],
  ['name', 'agent'],
]);

export interface TaskContext {
  /** The agent's working folder. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  agent: string | null;
  /** The agent's own id for its session, or any id that lasts as long as the session. */
  nativeId: string;
}

export interface TaskTool {
  name: string;
  description: string;
  input: z.ZodObject;
  readOnly: boolean;
  /** Checks the input, and resolves to compact, redacted JSON. Rejects with words for the agent. */
  run: (db: Database, context: TaskContext, input: unknown) => Promise<string>;
}

/** One call of a tool. */
export class Call implements Actor {
  readonly workspace: string;
  readonly agent: string | null;
  readonly session: string;
  readonly redact: Redact;
  private room = LIST_CHARS;

  constructor(
    readonly db: Database,
    readonly context: TaskContext,
    readonly redactor: WorkspaceRedactor,
  ) {
    this.redact = redactor.redact;
    this.workspace = workspaceOf(context.cwd);
    this.agent = context.agent;
    this.session = context.nativeId;
  }

  /** As git names it. */
  pathOf(file: string): string {
    const absolute = resolve(realFolder(this.context.cwd), file);
    return relative(this.workspace, join(realFolder(dirname(absolute)), basename(absolute))) || '.';
  }

  /** Without this, a killed agent's command would be reported as running. */
  async updateCommandOutcomes(): Promise<void> {
    const { updateWorkspaceOutcomes } = await import('../commands/outcomes.ts');
    const { env } = this.context;
    const own = placesOfThisProcess();
    const places = { ...own, env, home: env.HOME ?? own.home };
    await updateWorkspaceOutcomes({ db: this.db, places, redact: this.redact }, this.workspace);
  }

  encode(reply: unknown): string {
    return JSON.stringify(reply, (key, value: unknown) => {
      if (typeof value !== 'string' || key === 'lease') return value;
      const kind = NAME_FIELDS.get(key);
      return kind ? this.redactor.name(kind, value) : this.redact(value);
    });
  }

  /** Redacted first: no rule would know a secret once it is cut. */
  short(text: string): string | undefined {
    return excerpt(this.redact(text), NOTE_CHARS) || undefined;
  }

  /** The first items that the reply still has room for, and that fit in `share`. */
  fit<Item>(items: Item[], share: number = LIST_CHARS): Item[] {
    const floor = Math.max(0, this.room - share);
    const overflow = items.findIndex((item) => {
      const left = this.room - this.encode(item).length - 1;
      if (left >= floor) this.room = left;
      return left < floor;
    });
    return overflow < 0 ? items : items.slice(0, overflow);
  }
}

export function defineTool<Input extends z.ZodObject>(tool: {
  name: string;
  description: string;
  input: Input;
  readOnly?: true;
  answer: (call: Call, input: z.output<Input>) => unknown;
}): TaskTool {
  const { name, description, input, readOnly = false, answer } = tool;
  const run: TaskTool['run'] = async (db, context, raw) => {
    const parsed = input.safeParse(raw);
    if (!parsed.success)
      throw new Refusal('That input cannot be used ({{cause}}).', {
        cause: excerpt(z.prettifyError(parsed.error), 500),
      });
    const workspace = workspaceOf(context.cwd);
    followMovedFolder(db, workspace);
    const call = new Call(db, context, await redactorFor(db, workspace));
    const data: Record<string, unknown> = parsed.data;
    for (const [key, kind] of NAME_FIELDS)
      if (typeof data[key] === 'string') data[key] = call.redactor.storedName(kind, data[key]);
    return call.encode(await answer(call, parsed.data));
  };
  return { name, description, input, readOnly, run };
}

export const fields = {
  id: z.int().min(1),
  name: z.string().trim().min(1).max(80),
  note: z.string().trim().min(1).max(MAX_NOTE_CHARS),
  lease: z.string().min(1).max(40),
};

export function shortTask(call: Call, { id, workflow, title, status, files, note, detail }: Task): object {
  return {
    id,
    workflow,
    title,
    status,
    files: files.length ? files.slice(0, FILES_SHOWN) : undefined,
    moreFiles: files.length > FILES_SHOWN ? files.length - FILES_SHOWN : undefined,
    note: call.short(note),
    hasDetail: detail ? true : undefined,
  };
}

/** The same line may have failed in one folder and passed in another, or long ago. */
export function shortCommand(
  call: Call,
  { command, status, exitCode, cwd, startedAt }: CommandCheckpoint,
): object {
  return {
    command: call.short(command),
    folder: call.short(relative(call.workspace, cwd)),
    status,
    exitCode,
    date: new Date(startedAt).toISOString().slice(0, 10),
  };
}

/** In full, but for files past the reply's bound. */
export function wholeTask(call: Call, task: Task): object {
  const files = call.fit(task.files, 4000);
  const moreFiles = task.files.length - files.length || undefined;
  return { ...task, files, moreFiles, updatedAt: new Date(task.updatedAt).toISOString() };
}
