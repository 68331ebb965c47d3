import { join } from 'node:path';
import type { PlanStep, Transcript } from '../../../api/model/session.ts';
import { asString, parseObject } from '../../../base/json.ts';
import { queryOnce } from '../../kit/files/foreign-database.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { sideText, stampOf } from '../../kit/files/side-files.ts';

/** A top-level value of one line. Copilot writes a longer name only when it repeats the first prompt. */
function yamlValue(yaml: string, key: string): string | undefined {
  const value = new RegExp(`^${key}: ([^|>\\s].*)$(?!\\r?\\n[ \\t])`, 'm').exec(yaml)?.[1]?.trim();
  if (value?.startsWith('"')) return asString(parseObject(`{"value":${value}}`)?.value);
  return value?.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value;
}

/** What Copilot keeps beside a session's events: its name, and the table that the model writes its plan to. */
export class SessionFolder {
  readonly files: [workspace: string, database: string, wal: string];
  private todos: { stamp: string; steps: PlanStep[] } | undefined;

  constructor(folder: string) {
    this.files = [join(folder, 'workspace.yaml'), join(folder, 'session.db'), join(folder, 'session.db-wal')];
  }

  complete(transcript: Transcript): Transcript {
    const workspace = sideText(this.files[0]);
    const steps = this.plan();
    return {
      ...transcript,
      cwd: transcript.cwd ?? yamlValue(workspace, 'cwd') ?? null,
      title: yamlValue(workspace, 'name') || yamlValue(workspace, 'summary') || null,
      plan: steps.length ? steps : transcript.plan,
    };
  }

  private plan(): PlanStep[] {
    const [, file, wal] = this.files;
    const stamp = stampOf(file) && `${stampOf(file)},${stampOf(wal)}`;
    if (!stamp) return [];
    if (stamp === this.todos?.stamp) return this.todos.steps;
    try {
      const todos = queryOnce(file, (snapshot) =>
        snapshot.all('SELECT title, status FROM todos ORDER BY rowid'),
      );
      this.todos = { stamp, steps: planSteps(todos, 'title') };
    } catch {
      // Busy, damaged or without the table. The last plan stands, and the next read tries again.
    }
    return this.todos?.steps ?? [];
  }
}
