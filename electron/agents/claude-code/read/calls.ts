import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { planRequest, requestOf } from '../../kit/answers.ts';
import { type RowPlace, userRow } from '../../kit/blocks.ts';
import { withoutPreface } from '../../kit/preface.ts';
import { clip } from '../../kit/rows.ts';
import { type CallPlace, callRow } from '../../kit/tool-calls.ts';
import { questionAnswers, refusalAnswers } from './answers.ts';
import { classify, type Input } from './input.ts';
import { resultPatch, TaskList, TOOLS } from './tools.ts';
import type { Turn } from './turn.ts';

const PLAN_TOOL = /^(ExitPlanMode|exit_plan_mode)$/;
/** Claude Code's own note beside the result of `ToolSearch`. */
const TOOL_LOADED = 'Tool loaded.';
const TASK_OUTCOMES = new Map<unknown, Outcome>([
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

/** Joins tool calls to their results, and to what the person said about them. */
export class Calls {
  readonly tasks = new TaskList();
  private readonly calls = new Map<unknown, { turn: Turn; rowId: string }>();
  /** Claude Code sometimes writes a result before its call. */
  private readonly early = new Map<unknown, Partial<ActionRow>>();

  add(block: JsonObject, turn: Turn, place: CallPlace): void {
    const input = asObject(block.input);
    const isPlan = PLAN_TOOL.test(asString(block.name) ?? '');
    if (isPlan) turn.addPlan(place, asString(input.plan));
    this.put(block.id, turn, callRow(TOOLS, block.name, isPlan ? {} : block.input, place));
    this.tasks.called(block.name, input);
  }

  /** Of a subagent's work in its parent's file, the edits are kept. */
  addDelegated(record: JsonObject, turn: Turn, place: CallPlace): void {
    asObjects(asObject(record.message).content).forEach((block, index) => {
      const call = this.calls.get(block.tool_use_id);
      if (call) call.turn.patch(call.rowId, resultPatch(block, record));
      if (block.type !== 'tool_use' || this.calls.has(block.id)) return;
      const row = callRow(TOOLS, block.name, block.input, { ...place, id: `${place.id}.${index}` });
      if (row.action === 'edit') this.put(block.id, turn, row);
    });
  }

  /** Words typed while approving a call lie beside its result. */
  addResults(record: JsonObject, blocks: JsonObject[], turn: Turn, place: RowPlace): void {
    const results = blocks.filter(({ type }) => type === 'tool_result');
    for (const block of results) this.addResult(block, record, turn, place);
    if (results.length === blocks.length) return;
    const input = classify(
      record,
      blocks.filter(({ type, text }) => type !== 'tool_result' && text !== TOOL_LOADED),
    );
    const row = input.kind === 'typed' && userRow(place, input.text, input.images);
    const answers = this.nameOf(results.at(-1)?.tool_use_id);
    if (row) turn.add(withoutPreface({ ...row, ...(answers && { answers }) }));
  }

  endTask({ callId, status, result }: Extract<Input, { kind: 'taskEnded' }>): void {
    const call = this.calls.get(callId);
    const outcome = TASK_OUTCOMES.get(status) ?? 'ok';
    call?.turn.patch(call.rowId, { outcome, ...(result && { output: clip(result) }) });
  }

  private put(callId: unknown, turn: Turn, row: ActionRow): void {
    const result = this.early.get(callId);
    turn.add(result ? { ...row, ...result } : row);
    this.early.delete(callId);
    this.calls.set(callId, { turn, rowId: row.id });
  }

  private nameOf(callId: unknown): string | undefined {
    const { turn, rowId = '' } = this.calls.get(callId) ?? {};
    const call = turn?.action(rowId);
    return call && (PLAN_TOOL.test(call.tool) ? planRequest(turn?.planAt(call)?.text) : requestOf(call));
  }

  /** The person's words are kept even where damage took the call. */
  private addResult(block: JsonObject, record: JsonObject, current: Turn, { id, at }: RowPlace): void {
    const { turn, rowId } = this.calls.get(block.tool_use_id) ?? { turn: current, rowId: `${id}.call` };
    const tool = turn.action(rowId)?.tool ?? '';
    const place = { id: rowId, at };
    const details = asObject(record.toolUseResult);
    if (tool) turn.patch(rowId, resultPatch(block, record));
    else this.early.set(block.tool_use_id, resultPatch(block, record));
    if (tool && turn.ending === 'waiting') turn.ending = 'open';
    this.tasks.answered(tool, details);

    if (block.is_error === true) {
      const said = refusalAnswers(block, this.nameOf(block.tool_use_id));
      turn.addAnswers(place, said);
      // A refusal without words settles nothing: accepting a plan with a cleared context is recorded as one.
      if (said.length) turn.judgePlan(place, 'rejected');
    } else if (PLAN_TOOL.test(tool)) {
      // Some versions have the plan only here, and the person may have edited it.
      turn.addPlan(place, asString(details.plan));
      turn.judgePlan(place, 'approved', asString(details.plan));
    } else if (tool ? tool === 'AskUserQuestion' : 'answers' in details) {
      turn.addAnswers(place, questionAnswers(block, details));
    }
  }
}
