import type { Outcome, Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { clip, oversizedRow } from '../../kit/rows.ts';
import { textIn, userRow } from '../../kit/blocks.ts';
import { type CallPlace, callRow } from '../../kit/tool-calls.ts';
import { UsageLedger } from '../../kit/usage-ledger.ts';
import { classify, type Input } from './input.ts';
import { endingOf, isLimit, resetTimeOf, usageOf } from './replies.ts';
import { resultPatch, TaskList, TOOLS } from './tools.ts';
import { Turn } from './turn.ts';

export const SUBAGENT_PREFIX = 'agent-';
const TASK_OUTCOMES = new Map<unknown, Outcome>([
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

/** A Claude Code session or subagent file: a tree of records, whose last message is on the active branch. */
export class ClaudeLog implements RecordSink {
  private readonly turnsByRecord = new Map<unknown, Turn>();
  private readonly calls = new Map<unknown, { turn: Turn; rowId: string }>();
  private readonly ledger = new UsageLedger();
  private readonly tasks = new TaskList();
  private readonly titles: { custom?: string; generated?: string } = {};
  /** Older versions name a branch by its last record, often from another session's file. */
  private readonly summaries = new Map<unknown, string | undefined>();
  private readonly isSubagent: boolean;
  private leaf = new Turn(null);
  private hasMessages = false;
  private sessionId: string | undefined;
  private forked = false;
  private cwd: string | null = null;
  private cost: number | null = null;
  private updatedAt: number | null = null;
  private skipped = 0;

  /** `name` is the file's, without its extension. */
  constructor(private readonly name: string) {
    this.isSubagent = name.startsWith(SUBAGENT_PREFIX);
  }

  add(record: JsonObject): void {
    const id = asString(record.uuid);
    if (id === undefined || !('parentUuid' in record || 'message' in record)) this.note(record);
    else if (!this.turnsByRecord.has(id)) this.addToTree(record, id);
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.skipped++;
    if (reason === 'oversized') this.leaf.add(oversizedRow(`oversized-${this.skipped}`));
  }

  transcript(): Transcript | null {
    if (!this.hasMessages) return null;
    const { ending, limitResetsAt, model } = this.leaf;
    const summary = [...this.summaries].findLast(([leafId]) => this.turnsByRecord.has(leafId))?.[1];
    return {
      nativeId: (this.isSubagent && this.name.slice(SUBAGENT_PREFIX.length)) || this.name,
      parentId: this.isSubagent ? (this.sessionId ?? null) : null,
      cwd: this.cwd,
      title: this.titles.custom || this.titles.generated || summary || null,
      model,
      rows: this.leaf.branch(),
      plan: this.tasks.steps,
      ...this.ledger.totals(),
      // A fork's running total includes its parent's, and its own share is not recorded.
      cost: this.forked ? null : this.cost,
      ending,
      limitResetsAt: ending === 'limited' ? limitResetsAt : null,
      updatedAt: this.updatedAt,
      skippedRecords: this.skipped,
    };
  }

  private addToTree(record: JsonObject, id: string): void {
    const place = { id, at: asTime(record.timestamp), cwd: asString(record.cwd) ?? this.cwd };
    this.cwd ??= place.cwd;
    this.updatedAt = place.at ?? this.updatedAt;
    // Version 1 wrote its subagents into the parent's file.
    const aside = record.isSidechain === true && !this.isSubagent;
    this.countUsage(record, place, aside);
    if (!aside) this.turnsByRecord.set(id, this.place(record, this.parentOf(record), place));
  }

  private note(record: JsonObject): void {
    if (record.type === 'custom-title') this.titles.custom = asString(record.customTitle);
    if (record.type === 'ai-title') this.titles.generated = asString(record.aiTitle);
    if (record.type === 'summary') this.summaries.set(record.leafUuid, asString(record.summary));
    if (record.type === 'cost-state') this.cost = asNumber(record.totalCostUSD) ?? this.cost;
  }

  private countUsage(record: JsonObject, { at }: CallPlace, aside: boolean): void {
    const sessionId = asString(record.sessionId) ?? this.sessionId;
    // Older versions resume into a new file that starts with the old rows, under their old id.
    if (sessionId !== this.sessionId && sessionId === this.name) this.ledger.clear();
    this.sessionId = sessionId;
    if (record.type !== 'assistant') return;
    const message = asObject(record.message);
    if (record.forkedFrom || (record.requestSessionId ?? sessionId) !== sessionId) this.forked = true;
    else this.ledger.record(asString(message.id), usageOf(message), at, aside);
  }

  /** A parent that is not in the file was lost to damage or compaction, and was almost surely the last. */
  private parentOf(record: JsonObject): Turn {
    const restarts = record.parentUuid === null && record.subtype !== 'compact_boundary';
    if (restarts && this.hasMessages && !record.isCompactSummary) return new Turn(null);
    return this.turnsByRecord.get(record.parentUuid ?? record.logicalParentUuid) ?? this.leaf;
  }

  /** Returns the turn that the record belongs to. */
  private place(record: JsonObject, turn: Turn, place: CallPlace): Turn {
    const { content } = asObject(record.message);
    const attachment = asObject(record.attachment);
    if (record.type === 'assistant') return this.addReply(record, turn, place);
    if (record.type === 'user') {
      const results = asObjects(content).filter((block) => block.type === 'tool_result');
      for (const block of results) this.addResult(block, record);
      return results.length ? turn : this.addInput(classify(record, content), turn, place);
    }
    if (attachment.type === 'queued_command')
      return this.addInput(classify(attachment, attachment.prompt), turn, place);
    if (record.subtype === 'local_command')
      return this.addInput(classify(record, record.content), turn, place, true);
    if (record.subtype === 'compact_boundary') return this.addCompaction(record, turn, place);
    if (record.subtype === 'turn_duration' && turn.ending === 'open') turn.ending = 'completed';
    return turn;
  }

  private begin(parent: Turn): Turn {
    this.hasMessages = true;
    return (this.leaf = new Turn(parent));
  }

  private addInput(input: Input, parent: Turn, { id, at }: CallPlace, local: boolean = false): Turn {
    if (input.kind === 'hidden' || input.kind === 'interruption' || input.kind === 'shellOutput')
      return this.amend(input, parent);
    if (input.kind === 'summary' && parent.rows.at(-1)?.kind === 'compaction')
      return this.amend(input, parent);
    const turn = this.begin(parent);
    if (input.kind === 'summary') {
      turn.add({ kind: 'compaction', id, at, tokensBefore: null, tokensAfter: null, summary: input.text });
    } else if (input.kind === 'shell') {
      const { command } = input;
      turn.add({
        kind: 'action',
        id,
        at,
        action: 'command',
        tool: 'Bash',
        command,
        outcome: 'ok',
        byPerson: 'shared',
      });
    } else if (input.kind === 'local' || local) {
      turn.addText('system', id, at, input.text);
    } else {
      parent.answered?.interruptRunning();
      turn.ending = 'open';
      const typed =
        input.kind === 'typed' && !this.isSubagent && userRow({ id, at }, input.text, input.images);
      if (typed) turn.add(typed);
      else turn.addText('system', id, at, input.text);
      if (input.kind === 'taskEnded') this.endTask(input);
    }
    return turn;
  }

  private amend(input: Input, turn: Turn): Turn {
    const last = turn.rows.at(-1);
    if (input.kind === 'summary' && last?.kind === 'compaction')
      turn.replace({ ...last, summary: input.text });
    if (input.kind === 'shellOutput') turn.patch(last?.id, { output: clip(input.output) });
    if (input.kind === 'interruption') {
      turn.ending = 'stopped';
      turn.interruptRunning();
    }
    return turn;
  }

  private endTask({ callId, status, result }: Extract<Input, { kind: 'taskEnded' }>): void {
    const call = this.calls.get(callId);
    const outcome = TASK_OUTCOMES.get(status) ?? 'ok';
    call?.turn.patch(call.rowId, { outcome, ...(result && { output: clip(result) }) });
  }

  private addCompaction(record: JsonObject, parent: Turn, { id, at }: CallPlace): Turn {
    const { preTokens, postTokens } = asObject(record.compactMetadata);
    const [tokensBefore, tokensAfter] = [asNumber(preTokens) ?? null, asNumber(postTokens) ?? null];
    const turn = this.begin(parent);
    turn.add({ kind: 'compaction', id, at, tokensBefore, tokensAfter, summary: null });
    return turn;
  }

  private addReply(record: JsonObject, turn: Turn, place: CallPlace): Turn {
    const { id, at } = place;
    const message = asObject(record.message);
    this.leaf = turn;
    this.hasMessages = true;
    if (record.isApiErrorMessage) {
      const text = textIn(message.content);
      turn.addText('error', id, at, text);
      turn.ending = isLimit(record, text) ? 'limited' : 'failed';
      turn.limitResetsAt = resetTimeOf(record, text, at);
      return turn;
    }
    // Filler such as "No response requested."
    if (message.model === '<synthetic>') return turn;

    turn.addText('assistant', id, at, asString(message.content));
    asObjects(message.content).forEach((block, index) => {
      const rowId = index ? `${id}.${index}` : id;
      if (block.type === 'text') turn.addText('assistant', rowId, at, asString(block.text));
      if (block.type === 'thinking') turn.addText('thinking', rowId, at, asString(block.thinking));
      if (block.type !== 'tool_use') return;
      turn.add(callRow(TOOLS, block.name, block.input, { ...place, id: rowId }));
      this.calls.set(block.id, { turn, rowId });
      this.tasks.called(block.name, asObject(block.input));
    });
    turn.model = asString(message.model) ?? turn.model;
    turn.answered = turn;
    turn.ending = endingOf(message);
    return turn;
  }

  private addResult(block: JsonObject, record: JsonObject): void {
    const call = this.calls.get(block.tool_use_id);
    if (!call) return;
    const { turn, rowId } = call;
    turn.patch(rowId, resultPatch(block, record));
    if (turn.ending === 'waiting') turn.ending = 'open';
    this.tasks.answered(turn.action(rowId)?.tool ?? '', asObject(record.toolUseResult));
  }
}
