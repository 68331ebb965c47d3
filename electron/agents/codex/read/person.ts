import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { planRequest, requestOf } from '../../kit/answers.ts';
import { type RowPlace, tagged, textsIn, userRow } from '../../kit/blocks.ts';
import { dataUrlImages } from '../../kit/conversation.ts';
import { carryOnMessage, withoutPreface } from '../../kit/preface.ts';
import { clip } from '../../kit/rows.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { ACCEPTS_PLAN } from '../marks.ts';
import { promptOf, reviewCommand } from './prompts.ts';

/** The rows for the person's side of a thread. */
export class Person {
  /** A subagent's prompts were written by its parent, but for those sent from a card. */
  isSubagent = false;
  reviewing = false;
  /** Where each prompt's rows start. A rollback counts these. */
  private readonly starts: number[] = [];
  private goal: string | undefined;

  constructor(private readonly timeline: Timeline) {}

  /** Returns whether there was anything in it. */
  prompt(place: RowPlace, sent: string, imageUrls: unknown, isOurs: boolean = false): boolean {
    const { timeline } = this;
    if (this.reviewing) return false;
    // A failure that was retried is over.
    if (timeline.rows.at(-1)?.kind === 'error' && sent === carryOnMessage())
      timeline.truncate(timeline.rows.length - 1);
    const start = timeline.rows.length;
    const { typed, answers, added, plan } = promptOf(sent);
    timeline.addText('system', `${place.id}.added`, place.at, added);
    timeline.addAnswers(place, answers);
    const accepted = plan !== undefined || typed === ACCEPTS_PLAN ? this.acceptPlan(place, plan) : undefined;
    const row = userRow(place, typed, dataUrlImages(imageUrls));
    if (row && this.isSubagent && !isOurs) timeline.addText('system', place.id, place.at, typed);
    else if (row) timeline.add(withoutPreface({ ...row, ...(accepted && { answers: accepted }) }));
    if (timeline.rows.length === start && !accepted) return false;
    this.starts.push(start);
    return true;
  }

  /** Why they refused the last request. */
  refusal(place: RowPlace, text: string): void {
    const refused = this.timeline.rows.findLast((row) => row.kind === 'action');
    this.timeline.addAnswers(place, [{ text, to: refused && requestOf(refused) }]);
  }

  /** How many of the last prompts are whole in the history that a compaction left. */
  keptIn(history: unknown): number {
    const kept = asObjects(history).flatMap(({ role, content }) => (role === 'user' ? textsIn(content) : []));
    const prompts = this.timeline.rows.filter((row) => row.kind === 'user');
    let before = kept.length;
    const lastDropped = prompts.findLastIndex(({ text }) => {
      before = kept.findLastIndex((sent, index) => index < before && sent.endsWith(text));
      return before === -1;
    });
    return prompts.length - 1 - lastDropped;
  }

  review(place: RowPlace, request: JsonObject): void {
    this.prompt(place, reviewCommand(request), []);
    this.reviewing = true;
  }

  /** Codex repeats the goal with each change of its state, and the model can set one too. */
  setGoal(place: RowPlace, { goal }: JsonObject): void {
    const { rows } = this.timeline;
    const objective = asString(asObject(goal).objective);
    if (!objective || objective === this.goal) return;
    this.goal = objective;
    const last = rows.at(-1);
    const byModel = this.isSubagent || (last?.kind === 'action' && last.tool.endsWith('_goal'));
    const repeats = last?.kind === 'user' && last.text.includes(objective);
    if (!byModel && !repeats) this.timeline.add({ kind: 'user', ...place, text: `/goal ${objective}` });
  }

  /** Versions that do not report a `!` command keep it only in what they tell the model. */
  shell(place: RowPlace, told: string): void {
    const command = tagged(told, 'command')?.trim() ?? '';
    const last = this.timeline.rows.at(-1);
    if (last?.kind === 'action' && last.byPerson && last.command === command) return;
    const result = tagged(told, 'result') ?? '';
    this.timeline.add({
      kind: 'action',
      ...place,
      action: 'command',
      tool: 'exec_command',
      command,
      output: clip(result.replace(/^[^]*?\nOutput:\n/, '').trimEnd()),
      outcome: /^\s*Exit code: 0\b/.test(result) ? 'ok' : 'failed',
      byPerson: 'shared',
    });
  }

  rollBack(turns: number): void {
    const { timeline } = this;
    if (turns < 1) return;
    timeline.truncate(turns > this.starts.length ? 0 : (this.starts.at(-turns) ?? 0));
    this.starts.splice(-turns);
    timeline.end(timeline.rows.length ? 'completed' : 'empty');
  }

  /** `text` is the plan, where the message repeats it. Returns the name of the plan, if there is one. */
  private acceptPlan(place: RowPlace, text: string | undefined): string | undefined {
    const { timeline } = this;
    const proposed = timeline.rows.findLast((row) => row.kind === 'assistant' && row.plan);
    if (proposed?.kind === 'assistant' && (text === undefined || text.trim() === proposed.text)) {
      timeline.replace({ ...proposed, plan: 'approved' });
      return planRequest(proposed.text);
    }
    timeline.addPlan(place, text, 'approved');
    return text && planRequest(text);
  }
}
