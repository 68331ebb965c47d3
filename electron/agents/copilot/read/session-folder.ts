import { join } from 'node:path';
import type { PlanStep, Transcript } from '../../../api/model/session.ts';
import { asString } from '../../../base/json.ts';
import { unguarded } from '../../acp/messages.ts';
import { queryOnce } from '../../kit/files/foreign-database.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { sideYaml, stampOf } from '../../kit/files/side-files.ts';

/** What Copilot keeps beside a session's events: its name, and the table that the model writes its plan to. */
export class SessionFolder {
  readonly files: [workspace: string, database: string, wal: string];
  private todos: { stamp: string; steps: PlanStep[] } | undefined;

  constructor(folder: string) {
    this.files = [join(folder, 'workspace.yaml'), join(folder, 'session.db'), join(folder, 'session.db-wal')];
  }

  complete(transcript: Transcript): Transcript {
    const workspace = sideYaml(this.files[0]);
    const steps = this.plan();
    // Copilot writes a name of several lines only when it repeats the first prompt, with any preface of ours.
    const name = [workspace.name, workspace.summary].map(asString).find((one) => one && !one.includes('\n'));
    return {
      ...transcript,
      cwd: transcript.cwd ?? asString(workspace.cwd) ?? null,
      title: name ? unguarded(name) : null,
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
