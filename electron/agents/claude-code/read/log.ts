import { t } from '../../../api/language.ts';
import { isOpen, type Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { clip, oversizedRow } from '../../kit/rows.ts';
import { compactionRow, type RowPlace, textIn, userRow } from '../../kit/blocks.ts';
import { planRequest } from '../../kit/answers.ts';
import { branchesAmong, type Tip } from '../../kit/branches.ts';
import { drivingFactsIn } from '../../kit/driving-facts.ts';
import { withoutPreface } from '../../kit/preface.ts';
import { UnknownKinds } from '../../kit/unknown-kinds.ts';
import type { CallPlace } from '../../kit/tool-calls.ts';
import { UsageLedger } from '../../kit/usage-ledger.ts';
import { itemIdOf, messageIdOf } from '../message-ids.ts';
import { Calls } from './calls.ts';
import { isIgnoredAttachment, isIgnoredBlock, isIgnoredNotice, isIgnoredRecord } from './ignored.ts';
import { classify, type Input } from './input.ts';
import { PromptQueue } from './queue.ts';
import { countReply, endingOf, isLimit, resetTimeOf } from './replies.ts';
import { Turn } from './turn.ts';

export const SUBAGENT_PREFIX = 'agent-';
/** These files repeat the parent's conversation, and then add one prompt of their own. */
const REPLAYS_PARENT = /^agent-a(side_question|compact|prompt_suggestion)-/;

function isGiven(input: Input): boolean {
  return input.kind === 'local'
    ? input.text.startsWith('/')
    : ['typed', 'command', 'shell', 'plan'].includes(input.kind);
}

/** The compaction's own row says that we asked for it, and that it worked. */
function echoesOurCompaction(input: Input, isOurs: boolean, parent: Turn): boolean {
  if (parent.rows.at(-1)?.kind !== 'compaction' || (input.kind !== 'local' && input.kind !== 'command'))
    return false;
  if (isOurs) return /^\/compact\b/.test(input.text);
  return input.text.startsWith('Compacted') && itemIdOf(parent.lastMessage ?? '') !== undefined;
}

/** A Claude Code session or subagent file: a tree of records, whose last message is on the active branch. */
export class ClaudeLog implements RecordSink {
  private readonly turnsByRecord = new Map<unknown, Turn>();
  /** The turns that no other follows. */
  private readonly tips = new Set<Turn>();
  private readonly calls = new Calls();
  private readonly queue = new PromptQueue();
  private readonly unknown = new UnknownKinds();
  private readonly ledger = new UsageLedger();
  private readonly titles: { custom?: string; generated?: string } = {};
  /** Older versions name a branch by its last record, often from another session's file. */
  private readonly summaries = new Map<unknown, string | undefined>();
  private readonly isSubagent: boolean;
  private readonly receipts = new Map<string, string>();
  /** False from a compaction or a rewind until the next reply. */
  private isContextKnown = true;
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
    const { usage, samples, cost } = this.ledger.totals();
    const transcript: Transcript = {
      nativeId: (this.isSubagent && this.name.slice(SUBAGENT_PREFIX.length)) || this.name,
      parentId: this.isSubagent ? (this.sessionId ?? null) : null,
      cwd: this.cwd,
      title: this.titles.custom || this.titles.generated || summary || null,
      model,
      // While we drive it, what waits is in our own queue.
      rows: this.leaf.branch().concat(this.leaf.isOurs ? [] : this.queue.pending),
      plan: this.calls.tasks.steps,
      usage,
      samples,
      // A fork's running total includes its parent's, and its own share is not recorded.
      cost: (this.forked ? null : this.cost) ?? cost,
      ending,
      limitResetsAt: ending === 'limited' ? limitResetsAt : null,
      updatedAt: this.updatedAt,
      skippedRecords: this.skipped,
      ...this.unknown.totals(),
    };
    const driving = {
      ...drivingFactsIn(transcript),
      ...{
        leaf: this.leaf.lastMessage,
        turnIsOurs: this.leaf.isOurs,
        branches: branchesAmong(this.leftTips()),
        receipts: Object.fromEntries(this.receipts),
      },
      ...(!this.isContextKnown && { contextTokens: null }),
    };
    return { ...transcript, driving };
  }

  private leftTips(): Tip[] {
    const left = [...this.tips].filter((turn) => turn !== this.leaf);
    const active = new Set(left.length > 0 ? this.leaf.path() : []);
    return left.map((turn) => ({ id: turn.lastRecord, rows: turn.branch(active) }));
  }

  private addToTree(record: JsonObject, id: string): void {
    const movedTo = asString(record.cwd);
    this.cwd ??= movedTo ?? null;
    const messageId = messageIdOf(record) ?? id;
    const itemId = itemIdOf(messageId);
    if (itemId) this.receipts.set(itemId, messageId);
    const place = { id: messageId, at: asTime(record.timestamp), cwd: this.cwd, movedTo };
    this.updatedAt = place.at ?? this.updatedAt;
    // Version 1 wrote its subagents into the parent's file.
    const aside = record.isSidechain === true && !this.isSubagent;
    this.countUsage(record, place, aside);
    if (aside) this.calls.addDelegated(record, this.leaf, place);
    else {
      const turn = this.place(record, this.parentOf(record), place);
      this.turnsByRecord.set(id, turn);
      turn.lastRecord = id;
    }
  }

  private note(record: JsonObject): void {
    const { type } = record;
    if (type === 'custom-title') this.titles.custom = asString(record.customTitle);
    else if (type === 'ai-title') this.titles.generated = asString(record.aiTitle);
    else if (type === 'summary') this.summaries.set(record.leafUuid, asString(record.summary));
    else if (type === 'cost-state') this.cost = asNumber(record.totalCostUSD) ?? this.cost;
    else if (type === 'last-prompt' && record.rewound === true) this.rewindTo(record.leafUuid);
    else if (type === 'queue-operation') {
      if (!this.queue.note(record)) this.unknown.add(type, record.operation);
    } else if (!isIgnoredRecord(type)) this.unknown.add(type);
  }

  /** A rewind cuts before a message, so its leaf ends a turn. It has none when the first message was cut. */
  private rewindTo(leafId: unknown): void {
    this.leaf = leafId ? (this.turnsByRecord.get(leafId) ?? this.leaf) : new Turn(null);
    this.isContextKnown = false;
    // Its process is still there, and would pass for one at work on that turn.
    if (isOpen(this.leaf.ending)) this.leaf.stop();
  }

  private countUsage(record: JsonObject, { at }: CallPlace, aside: boolean): void {
    const sessionId = asString(record.sessionId) ?? this.sessionId;
    // Older versions resume into a new file that starts with the old rows, under their old id.
    if (sessionId !== this.sessionId && sessionId === this.name) this.ledger.clear();
    this.sessionId = sessionId;
    if (record.type !== 'assistant') return;
    // It writes its total only as it leaves, so a later reply is missing from that.
    if (asObject(record.message).model !== '<synthetic>') this.cost = null;
    if (record.forkedFrom || (record.requestSessionId ?? sessionId) !== sessionId) this.forked = true;
    else countReply(this.ledger, record, at, aside);
  }

  /** A parent that is not in the file was lost to damage or compaction, and was almost surely the last. */
  private parentOf(record: JsonObject): Turn {
    const restarts = record.parentUuid === null && record.subtype !== 'compact_boundary';
    if (restarts && this.hasMessages && !record.isCompactSummary) return new Turn(null);
    return this.turnsByRecord.get(record.parentUuid ?? record.logicalParentUuid) ?? this.leaf;
  }

  /** Returns the turn that the record belongs to. */
  private place(record: JsonObject, turn: Turn, place: CallPlace): Turn {
    const { type, subtype } = record;
    if (type === 'assistant') return this.addReply(record, turn, place);
    if (type === 'user') return this.addUserRecord(record, turn, place);
    if (type === 'attachment') return this.addAttachment(asObject(record.attachment), turn, place);
    if (subtype === 'local_command')
      return this.addInput(classify(record, record.content), turn, place, true);
    if (subtype === 'compact_boundary') return this.addCompaction(record, turn, place);
    if (subtype === 'turn_duration' && turn.ending === 'open') turn.ending = 'completed';
    if (type === 'progress') this.calls.addDelegated(asObject(asObject(record.data).message), turn, place);
    else if (type !== 'system') this.note(record);
    else if (!isIgnoredNotice(subtype ?? 'informational')) this.unknown.add(type, subtype);
    return turn;
  }

  private addUserRecord(record: JsonObject, turn: Turn, place: CallPlace): Turn {
    const { content } = asObject(record.message);
    const blocks = asObjects(content);
    if (blocks.some((block) => block.type === 'tool_result')) {
      this.calls.addResults(record, blocks, turn, place);
      return turn;
    }
    const input = classify(record, content);
    if (input.kind === 'typed') this.startTurn(input.text, turn);
    else if (isGiven(input)) this.queue.commandStarted();
    if (input.kind === 'typed' && REPLAYS_PARENT.test(this.name)) {
      this.ledger.clear();
      return this.addInput(input, new Turn(null), place);
    }
    // Clearing the context starts a second root, as a rewind to the first prompt does, but takes nothing back.
    const cleared = input.kind === 'plan' || (input.kind === 'local' && input.text === '/clear');
    return this.addInput(input, cleared && turn.ending === 'empty' ? this.leaf : turn, place);
  }

  /** What we had queued is still in our own queue. What waited in a terminal is only here. */
  private startTurn(text: string, last: Turn): void {
    const unsent = isOpen(last.ending) && !last.isOurs ? this.queue.overtakenBy(text) : [];
    for (const { id, at, text: prompt } of unsent)
      last.addText('system', id, at, t('Typed in a terminal, and never sent: {{prompt}}', { prompt }));
    this.queue.turnStarted(text);
  }

  private addAttachment(attachment: JsonObject, turn: Turn, place: CallPlace): Turn {
    if (attachment.type !== 'queued_command') {
      if (!isIgnoredAttachment(attachment.type)) this.unknown.add('attachment', attachment.type);
      return turn;
    }
    const input = classify(attachment, attachment.prompt);
    const shown = this.queue.recorded('text' in input ? input.text : textIn(attachment.prompt));
    if (shown) return turn;
    const joined = this.addInput(input, turn, place);
    const row = joined.rows[0];
    if (joined !== turn && row?.kind === 'user') joined.replace({ ...row, midTurn: true });
    return joined;
  }

  private begin(parent: Turn): Turn {
    this.hasMessages = true;
    this.leaf = new Turn(parent);
    this.tips.delete(parent);
    this.tips.add(this.leaf);
    return this.leaf;
  }

  private addInput(input: Input, parent: Turn, { id, at }: CallPlace, local: boolean = false): Turn {
    if (input.kind === 'hidden' || input.kind === 'interruption' || input.kind === 'shellOutput')
      return this.amend(input, parent);
    if (input.kind === 'summary' && parent.rows.at(-1)?.kind === 'compaction')
      return this.amend(input, parent);
    const isOurs = itemIdOf(id) !== undefined;
    if (echoesOurCompaction(input, isOurs, parent)) {
      if (isOurs) parent.lastMessage = id;
      return parent;
    }
    const turn = this.begin(parent);
    if (isGiven(input)) turn.lastMessage = id;
    if (input.kind === 'typed') turn.isOurs = isOurs;
    if (isOurs) this.queue.clear();
    if (input.kind === 'summary') {
      turn.add(compactionRow({ id, at }, { summary: input.text }));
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
    } else if (input.kind === 'command' && !this.isSubagent) {
      turn.add({ kind: 'user', id, at, text: input.text });
    } else if (input.kind === 'local' || local) {
      turn.addText('system', id, at, input.text);
    } else {
      parent.answered?.interruptRunning();
      turn.ending = 'open';
      this.addPrompt(input, turn, { id, at });
    }
    return turn;
  }

  private addPrompt(input: Extract<Input, { text: string }>, turn: Turn, place: RowPlace): void {
    const byPerson = !this.isSubagent || this.name.startsWith('agent-aside_question-');
    const typed = input.kind === 'typed' && byPerson && userRow(place, input.text, input.images);
    if (typed) {
      const row = withoutPreface(typed);
      // A retry takes the place of the failure.
      const before = turn.parent;
      if (row.kind === 'system' && before?.rows.at(-1)?.kind === 'error')
        before.truncate(before.rows.length - 1);
      turn.add(row);
    } else if (input.kind === 'plan') {
      turn.addPlan(place, input.text, 'approved');
      turn.addAnswers(place, [{ text: input.feedback, to: planRequest(input.text) }]);
    } else turn.addText('system', place.id, place.at, input.text);
    if (input.kind === 'taskEnded') this.calls.endTask(input);
  }

  private amend(input: Input, turn: Turn): Turn {
    const last = turn.rows.at(-1);
    if (input.kind === 'summary' && last?.kind === 'compaction')
      turn.replace({ ...last, summary: input.text });
    if (input.kind === 'shellOutput') turn.patch(last?.id, { output: clip(input.output) });
    if (input.kind === 'interruption') turn.stop();
    return turn;
  }

  private addCompaction(record: JsonObject, parent: Turn, { id, at }: CallPlace): Turn {
    const { preTokens, postTokens, preservedMessages, preservedSegment } = asObject(record.compactMetadata);
    const [tokensBefore, tokensAfter] = [asNumber(preTokens), asNumber(postTokens)];
    const head = [asObject(preservedMessages).uuids].flat()[0] ?? asObject(preservedSegment).headUuid;
    const keptPrompts = parent.promptsSince(this.turnsByRecord.get(head), head);
    const turn = this.begin(parent);
    this.isContextKnown = false;
    turn.add(compactionRow({ id, at }, { tokensBefore, tokensAfter, keptPrompts }));
    return turn;
  }

  private addReply(record: JsonObject, turn: Turn, place: CallPlace): Turn {
    const { id, at } = place;
    const message = asObject(record.message);
    this.leaf = turn;
    this.hasMessages = true;
    if (!turn.isOurs) for (const row of this.queue.delivered(id)) turn.add(row);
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
      else if (block.type === 'thinking') turn.addText('thinking', rowId, at, asString(block.thinking));
      else if (block.type === 'tool_use') this.calls.add(block, turn, { ...place, id: rowId });
      else if (!isIgnoredBlock(block.type)) this.unknown.add('assistant', block.type);
    });
    turn.model = asString(message.model) ?? turn.model;
    turn.answered = turn;
    this.isContextKnown = true;
    turn.ending = endingOf(message);
    return turn;
  }
}
