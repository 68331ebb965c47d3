import type { ActionRow } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, type JsonObject } from '../../../base/json.ts';
import { type RowPlace, textIn } from '../../kit/blocks.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { commandKey } from '../marks.ts';
import { outputOf, planIn, toolRow } from './calls.ts';
import { questionAnswers } from './prompts.ts';

/** How far back a report is matched by its command. */
const MAX_UNREPORTED = 64;

interface Call {
  rowId: string;
  answered: boolean;
  reported: boolean;
  /** The running command that this call asks about. */
  polls?: string;
  questions?: JsonObject[];
}

/** Joins up to three records of one action: the model's call, Codex's report of what ran, and the output. */
export class Actions {
  /** The current turn's folder. */
  movedTo: string | undefined;
  private readonly calls = new Map<unknown, Call>();
  private readonly processes = new Map<string | undefined, Call>();
  /** Scripts, whose reports carry ids of their own. */
  private readonly unreported: Call[] = [];
  /** The calls that may still be running, by id. */
  private readonly unsettled = new Map<string, string>();

  constructor(private readonly timeline: Timeline) {}

  /** Row ids, by call id and by command. */
  open(): Record<string, string> {
    const open: [string, string][] = [];
    for (const [callId, rowId] of this.unsettled) {
      const row = this.timeline.action(rowId);
      if (row?.outcome !== 'running') this.unsettled.delete(callId);
      else open.push([callId, rowId], [row.command ? commandKey(row.command) : callId, rowId]);
    }
    return Object.fromEntries(open);
  }

  call(callId: unknown, name: unknown, input: unknown, place: RowPlace): void {
    const { timeline } = this;
    const row = toolRow(name, input, { ...place, cwd: timeline.cwd, movedTo: this.movedTo });
    const polls = asNumber(asObject(input).session_id)?.toString();
    const questions = name === 'request_user_input' ? asObjects(asObject(input).questions) : undefined;
    const call = { rowId: row.id, answered: false, reported: false, polls, questions };
    timeline.add(row);
    timeline.plan = planIn(name, input) ?? timeline.plan;
    this.calls.set(callId, call);
    if (typeof callId === 'string') this.unsettled.set(callId, row.id);
    if (name === 'exec' && this.unreported.push(call) > MAX_UNREPORTED) this.unreported.shift();
  }

  output(callId: unknown, recorded: unknown, at: number | null): void {
    const call = this.calls.get(callId);
    if (!call) return;
    call.answered = true;
    if (call.questions)
      this.timeline.addAnswers(
        { id: call.rowId, at },
        questionAnswers(call.questions, textIn(asObject(recorded).content ?? recorded)),
      );
    if (call.reported) return;
    const { processId, ...result } = outputOf(recorded);
    if (call.questions?.some(({ isSecret }) => isSecret)) result.output = '';
    const polled = this.processes.get(call.polls);
    if (polled && !polled.reported) this.timeline.patch(polled.rowId, { outcome: result.outcome });
    if (processId !== undefined && !polled) this.processes.set(processId, call);
    const isCommand = this.timeline.action(call.rowId)?.action === 'command';
    if (!isCommand && (polled || result.outcome === 'running')) result.outcome = 'ok';
    this.timeline.patch(call.rowId, result);
  }

  report(callId: unknown, tool: string, report: Partial<ActionRow>, place: RowPlace): void {
    const call = this.calls.get(callId) ?? this.scriptFor(report);
    if (call) {
      call.reported = true;
      this.timeline.patch(call.rowId, report);
    } else {
      this.timeline.add({ kind: 'action', ...place, action: 'other', tool, outcome: 'ok', ...report });
    }
  }

  /** A command can be reported long after its script returned, or rewritten by a hook. */
  private scriptFor({ action, command, byPerson }: Partial<ActionRow>): Call | undefined {
    const rowOf = (call: Call): ActionRow | undefined => this.timeline.action(call.rowId);
    const alike = this.unreported.filter(
      (call) => !byPerson && !call.reported && rowOf(call)?.action === action,
    );
    const sameCommand = alike.findLast((call) => command !== undefined && rowOf(call)?.command === command);
    return sameCommand ?? alike.findLast((call) => rowOf(call)?.outcome === 'running' && !call.answered);
  }
}
