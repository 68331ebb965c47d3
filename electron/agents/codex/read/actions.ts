import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { checkShowsFailure } from '../../../base/commands/command-outcome.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { type RowPlace, textIn } from '../../kit/blocks.ts';
import { keptOutput } from '../../kit/rows.ts';
import type { CallPlace } from '../../kit/tool-calls.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { commandKey } from '../marks.ts';
import { outputOf, planIn, printedBy, toolRow } from './calls.ts';
import { questionAnswers } from './prompts.ts';
import { commandsIn, patchIn, polledBy, printsInOrder } from './scripts.ts';

/** How far back a report is matched by its command. */
const MAX_UNREPORTED = 64;

interface Call {
  rowId: string;
  answered: boolean;
  reported: boolean;
  /** The running commands that this call asks about. */
  polls?: string[];
  /** The running script that it waits for. */
  waitsFor?: string;
  /** Until it has ended. */
  script?: { text: string; place: CallPlace };
  questions?: JsonObject[];
}

/** Joins up to three records of one action: the model's call, Codex's report of what ran, and the output. */
export class Actions {
  /** The current turn's folder. */
  movedTo: string | undefined;
  private readonly calls = new Map<unknown, Call>();
  private readonly processes = new Map<string | undefined, Call>();
  private readonly cells = new Map<string | undefined, Call>();
  /** Some versions report no command at all. */
  private reportsCommands = false;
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
    const within = { ...place, cwd: timeline.cwd, movedTo: this.movedTo };
    const row = toolRow(name, input, within);
    const script = name === 'exec' && typeof input === 'string' ? { text: input, place: within } : undefined;
    const polls = script ? polledBy(script.text) : [String(asNumber(asObject(input).session_id))];
    const waitsFor = name === 'wait' ? asString(asObject(input).cell_id) : undefined;
    const questions = name === 'request_user_input' ? asObjects(asObject(input).questions) : undefined;
    const call = { rowId: row.id, answered: false, reported: false, polls, waitsFor, script, questions };
    timeline.add(row);
    timeline.plan = planIn(name, input) ?? timeline.plan;
    this.calls.set(callId, call);
    if (typeof callId === 'string') this.unsettled.set(callId, row.id);
    if (script) this.awaitReport(call);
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
    const waited = this.cells.get(call.waitsFor);
    if (waited) this.settleScript(waited, recorded);
    this.settleScript(call, recorded);
  }

  report(callId: unknown, tool: string, report: Partial<ActionRow>, place: RowPlace): void {
    const call = this.calls.get(callId) ?? this.scriptFor(report);
    this.reportsCommands ||= report.action === 'command';
    if (call) {
      call.reported = true;
      this.timeline.patch(call.rowId, report);
    } else {
      this.timeline.add({ kind: 'action', ...place, action: 'other', tool, outcome: 'ok', ...report });
    }
  }

  private awaitReport(call: Call): void {
    if (this.unreported.push(call) > MAX_UNREPORTED) this.unreported.shift();
  }

  /** A script that prints one thing for each of its commands is taken to print their results, in order. */
  private resultsOf({ script, rowId }: Call, recorded: unknown): { row: ActionRow; printed: string }[] {
    if (!script || this.reportsCommands || this.timeline.action(rowId)?.output) return [];
    const prints = printedBy(recorded);
    if (prints.length < 2 || patchIn(script.text) || !printsInOrder(script.text)) return [];
    const commands = [...commandsIn(script.text)];
    if (commands.length !== prints.length) return [];
    return prints.map((printed, at) => ({
      row: toolRow('exec_command', commands[at], { ...script.place, id: `${rowId}.${at}` }),
      printed,
    }));
  }

  /** The first command has the script's own row. */
  private settleScript(call: Call, recorded: unknown): void {
    const { polls = [], script } = call;
    const prints = polls.length > 1 && script && printsInOrder(script.text) ? printedBy(recorded) : [];
    if (prints.length > 1 && prints.length === polls.length) {
      prints.forEach((printed, at) => this.settle(call, printed, polls[at]));
      return;
    }
    const [first, ...rest] = this.resultsOf(call, recorded);
    this.settle(call, first?.printed ?? recorded, polls.length === 1 ? polls[0] : undefined);
    if (script && !first && !call.script) this.noteOtherCommands(call.rowId, script.text);
    for (const { row, printed } of rest) {
      const further = { rowId: row.id, answered: true, reported: false };
      this.timeline.add(row);
      this.awaitReport(further);
      this.settle(further, printed);
    }
  }

  /** The row's output is theirs too, and a brief must know which files they may have printed. */
  private noteOtherCommands(rowId: string, script: string): void {
    if (this.reportsCommands || !this.timeline.action(rowId)?.command) return;
    const others = Array.from(commandsIn(script), ({ cmd }) => cmd).slice(1);
    if (others.length > 0) this.timeline.patch(rowId, { input: others.join('\n') });
  }

  private settle(call: Call, recorded: unknown, polledId?: string): void {
    const { timeline } = this;
    if (call.reported) return;
    const polled = this.processes.get(polledId);
    const [own, asked] = [timeline.action(call.rowId), timeline.action(polled?.rowId)];
    const { processId, cellId, isGuess, ...result } = outputOf(recorded, (asked ?? own)?.command);
    if (call.questions?.some(({ isSecret }) => isSecret)) result.output = '';
    const after = ({ command = '', output = '' }: ActionRow, guess: Outcome): typeof result => {
      const failed = isGuess && output && checkShowsFailure(command, output);
      const outcome = failed ? 'failed' : isGuess ? guess : result.outcome;
      return { outcome, output: keptOutput(output + result.output, outcome) };
    };
    if (asked && !polled?.reported) timeline.patch(asked.id, after(asked, asked.outcome));
    if (own?.output) Object.assign(result, after(own, 'ok'));
    const isOrigin = !this.cells.has(call.waitsFor);
    if (processId !== undefined && !polled && isOrigin) this.processes.set(processId, call);
    if (cellId === undefined) call.script = undefined;
    else if (isOrigin) this.cells.set(cellId, call);
    if (own?.action !== 'command' && (polled || !isOrigin || result.outcome === 'running'))
      result.outcome = 'ok';
    timeline.patch(call.rowId, result);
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
