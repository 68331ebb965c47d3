// How a workspace's records are shown. Tasks are stored as typed, and a value may have become a secret since.
import type { CommandCheckpoint } from '../api/model/checkpoints.ts';
import type { Task } from '../api/model/tasks.ts';
import { loadRedactor, type Redact } from '../handoff/redaction/redact.ts';
import type { Database } from '../store/database.ts';

/** With its number, a hidden name must still be short enough to be passed back. */
const HIDDEN_NAME_CHARS = 68;

const NAMES = {
  workflow: 'SELECT workflow, min(id) FROM tasks WHERE workspace = ? GROUP BY workflow',
  agent: 'SELECT name, rowid FROM task_agents WHERE workspace = ?',
};

export type NameKind = keyof typeof NAMES;

export class WorkspaceRedactor {
  private readonly shown = new Map<string, string>();

  constructor(
    private readonly db: Database,
    private readonly workspace: string,
    readonly redact: Redact,
  ) {}

  /** A name that redaction changes gets a number, which tells it from others that differ only in the secret. */
  name(kind: NameKind, name: string): string {
    const hidden = this.redact(name);
    if (hidden === name) return name;
    const key = `${kind} ${name}`;
    const number = this.shown.has(key) ? undefined : this.numbers(kind).get(name);
    if (number) this.shown.set(key, `${hidden.slice(0, HIDDEN_NAME_CHARS).toWellFormed()} #${number}`);
    return this.shown.get(key) ?? hidden;
  }

  /** The name in the store, given the one that was typed or what we showed for it. */
  storedName(kind: NameKind, given: string): string {
    const hidden = this.redact(given);
    if (hidden === given && !/ #\d+$/.test(given)) return given;
    const names = [...this.numbers(kind).keys()];
    if (names.includes(given)) return given;
    // An earlier release stored names redacted.
    return names.find((name) => name === hidden || this.name(kind, name) === given) ?? given;
  }

  task<Shown extends Omit<Task, 'files'>>(task: Shown): Shown {
    return {
      ...task,
      workflow: this.name('workflow', task.workflow),
      title: this.redact(task.title),
      detail: this.redact(task.detail),
      note: this.redact(task.note),
      agent: task.agent && this.name('agent', task.agent),
    };
  }

  command(checkpoint: CommandCheckpoint): CommandCheckpoint {
    return {
      ...checkpoint,
      command: this.redact(checkpoint.command),
      evidence: this.redact(checkpoint.evidence),
    };
  }

  private numbers(kind: NameKind): Map<string, number> {
    return new Map(this.db.prepare<[string], [string, number]>(NAMES[kind]).raw().all(this.workspace));
  }
}

export function redactPatternsOf(db: Database): string[] {
  const json = db
    .prepare<[], string>(`SELECT value FROM settings WHERE name = 'redactPatterns'`)
    .pluck()
    .get();
  return JSON.parse(json ?? '[]') as string[];
}

export async function redactorFor(db: Database, workspace: string): Promise<WorkspaceRedactor> {
  return new WorkspaceRedactor(db, workspace, await loadRedactor(redactPatternsOf(db), workspace));
}
