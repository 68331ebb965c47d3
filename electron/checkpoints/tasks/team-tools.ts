// What `pickle mcp --full` adds, for several agents that share one queue.
import * as z from 'zod';
import type { Database } from '../../store/database.ts';
import { isPaused } from '../pause.ts';
import { claim, writeDurably, release, renew } from './changes.ts';
import { progressOf, publicTask, revisionOf, selectTasks } from './queries.ts';
import { defineTool, fields, type TaskTool, wholeTask } from './tool.ts';

const PAGE = 100;

const seconds = z.int().min(1).max(86_400).default(600).describe('How long the lease lasts');
const held = { id: fields.id, lease: fields.lease };

const iso = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());

function markSeen(db: Database, workspace: string, name: string | null, role?: string): void {
  if (name === null) return;
  db.prepare(
    `INSERT INTO task_agents VALUES (@workspace, @name, coalesce(@role, ''), @now)
     ON CONFLICT DO UPDATE SET role = coalesce(@role, role), seenAt = @now`,
  ).run({ workspace, name, role: role ?? null, now: Date.now() });
}

const claimTask = defineTool({
  name: 'claim_task',
  description:
    'Take the oldest free task, or the one named. Nobody else gets it while the lease lasts. Pass the lease to complete, fail, renew or release it.',
  input: z.strictObject({
    agent: fields.name.optional().describe('Your registered name'),
    workflow: fields.name.optional(),
    id: fields.id.optional(),
    seconds,
  }),
  answer(call, input) {
    const { db, workspace, session } = call;
    const agent = input.agent ?? call.agent;
    markSeen(db, workspace, agent);
    const task = claim(db, { workspace, session, agent }, input, input.seconds * 1000);
    if (!task) return { task: null };
    return { task: wholeTask(call, publicTask(task)), lease: task.lease, leaseEndsAt: iso(task.leaseEndsAt) };
  },
});

const renewLease = defineTool({
  name: 'renew_lease',
  description: 'Keep a claimed task for longer. If this is refused, someone else has it: stop working on it.',
  input: z.strictObject({ ...held, seconds }),
  answer(call, input) {
    const { id, agent, leaseEndsAt } = renew(call.db, call, input, input.seconds * 1000);
    markSeen(call.db, call.workspace, agent);
    return { id, leaseEndsAt: iso(leaseEndsAt) };
  },
});

const releaseTask = defineTool({
  name: 'release_task',
  description: 'Give a claimed task back, unfinished.',
  input: z.strictObject({ ...held, note: fields.note.optional().describe('For whoever takes it next') }),
  answer(call, input) {
    const { id, status } = release(call.db, call, input, call.redact(input.note ?? ''));
    return { id, status };
  },
});

const registerAgent = defineTool({
  name: 'register_agent',
  description: 'Tell this project’s other agents who you are. Repeat it to show that you are still here.',
  input: z.strictObject({ name: fields.name, role: z.string().max(200).optional() }),
  answer({ db, workspace }, { name, role }) {
    writeDurably(db, () => markSeen(db, workspace, name, role));
    return { name };
  },
});

const listAgents = defineTool({
  name: 'list_agents',
  description: 'This project’s agents, the latest seen first, with how many tasks each holds.',
  input: z.strictObject({}),
  readOnly: true,
  answer(call) {
    const known = call.db
      .prepare<object, { seenAt: number }>(
        `SELECT name, role, seenAt, (SELECT count(*) FROM tasks WHERE workspace = @workspace AND status = 'claimed'
                                     AND leaseEndsAt > @now AND agent = name) AS holds
         FROM task_agents WHERE workspace = @workspace ORDER BY seenAt DESC`,
      )
      .all({ workspace: call.workspace, now: Date.now() });
    return {
      total: known.length,
      agents: call.fit(known.map((agent) => ({ ...agent, seenAt: iso(agent.seenAt) }))),
    };
  },
});

const health = defineTool({
  name: 'health',
  description: 'Whether the stored tasks are sound, and how the queue stands.',
  input: z.strictObject({}),
  readOnly: true,
  answer({ db, workspace }) {
    const claims = selectTasks(db, { workspace }, `tasks.status = 'claimed'`);
    const claimed = claims.filter(({ status }) => status === 'claimed').length;
    return {
      store: db.pragma('quick_check(tasks)', { simple: true }),
      workspace,
      paused: isPaused(db),
      revision: revisionOf(db, workspace),
      ...progressOf(db, { workspace }),
      claimed,
      expiredLeases: claims.length - claimed,
    };
  },
});

const auditLog = defineTool({
  name: 'audit_log',
  description:
    'Who did what to this project’s tasks, newest first. While `more`, pass the last id as `before`.',
  input: z.strictObject({ task: fields.id.optional(), before: fields.id.optional() }),
  readOnly: true,
  answer(call, { task = null, before = null }) {
    const found = call.db
      .prepare<object, { at: number; note: string }>(
        `SELECT event.id, task, action, event.agent, event.note, at FROM task_events event JOIN tasks ON tasks.id = task
         WHERE workspace = @workspace AND (@task IS NULL OR task = @task) AND (@before IS NULL OR event.id < @before)
         ORDER BY event.id DESC LIMIT ${PAGE + 1}`,
      )
      .all({ workspace: call.workspace, task, before });
    const events = call.fit(
      found.slice(0, PAGE).map((event) => ({ ...event, note: call.short(event.note), at: iso(event.at) })),
    );
    return { events, more: events.length < found.length };
  },
});

export const TEAM_TOOLS: readonly TaskTool[] = [
  claimTask,
  renewLease,
  releaseTask,
  registerAgent,
  listAgents,
  health,
  auditLog,
];
