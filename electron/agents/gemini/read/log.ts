import { isDeepStrictEqual } from 'node:util';
import type { Row, Transcript } from '../../../api/model/session.ts';
import { settleActions } from '../../kit/describe.ts';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { oversizedRow } from '../../kit/rows.ts';
import { UnknownKinds } from '../../kit/unknown-kinds.ts';
import { UsageLedger } from '../../kit/usage-ledger.ts';
import { type Message, messageOf, usageOf } from './messages.ts';

const MESSAGE_TYPES: readonly unknown[] = ['user', 'gemini', 'info', 'warning', 'error'];
const SNAPSHOT_REPLY = 'Got it. Thanks for the additional context!';

export interface GeminiFile {
  name: string;
  parentId: string | null;
  cwd: string | null;
}

function reusing(earlier: readonly Row[], rows: Row[]): Row[] {
  return rows.map((row) => earlier.find((old) => old.id === row.id && isDeepStrictEqual(old, row)) ?? row);
}

/**
 * Gemini's log of edits to the model's context. Most removals there are housekeeping, which loses words
 * that the person typed, so the only one followed is a rewind over a finished turn.
 */
export class GeminiLog implements RecordSink {
  private readonly messages: Message[] = [];
  /** A copy's id leads to its original. */
  private readonly byId = new Map<unknown, Message>();
  /** Prompts that were taken back before any reply, by their words. */
  private readonly unanswered = new Map<string, Message>();
  private readonly copies = new Set<string>();
  /** Earlier messages by their words, while Gemini is writing some of them again under new ids. */
  private originals: Map<string, Message> | undefined;
  private readonly ledger = new UsageLedger();
  private readonly unknown = new UnknownKinds();
  private sessionId: string | undefined;
  private title: string | null = null;
  private updatedAt: number | null = null;
  private skipped = 0;
  private hasRows = false;

  constructor(private readonly file: GeminiFile) {}

  add(record: JsonObject): void {
    if ('$rewindTo' in record) this.rewind(this.byId.get(record.$rewindTo));
    else if ('$patch' in record) this.remove(asObject(record.$patch).removeIds);
    else if ('$set' in record) this.set(asObject(record.$set));
    else if ('id' in record) this.put(record);
    else if ('sessionId' in record || 'messages' in record) this.begin(record);
    else this.unknown.add(record.type ?? Object.keys(record)[0]);
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.skipped++;
    if (reason === 'oversized')
      this.messages.push({ role: 'other', rows: [oversizedRow(`oversized-${this.skipped}`)] });
  }

  transcript(): Transcript | null {
    const { messages, file } = this;
    // Each start of Gemini leaves a file in which nothing is ever said.
    if (!this.hasRows && !this.skipped) return null;
    const last = messages.findLast((message) => message.ending);
    const rows: Row[] = [];
    for (const message of messages) for (const row of message.rows) rows.push(row);
    return {
      nativeId: this.sessionId || file.name,
      parentId: file.parentId,
      cwd: file.cwd,
      // A subagent's summary is its answer.
      title: file.parentId ? null : this.title,
      model: messages.findLast((message) => message.model)?.model ?? null,
      rows,
      plan: messages.findLast((message) => message.plan)?.plan ?? [],
      ...this.ledger.totals(),
      ...this.unknown.totals(),
      ending: last?.ending ?? 'empty',
      limitResetsAt: last?.ending === 'limited' ? (last.limitResetsAt ?? null) : null,
      updatedAt: this.updatedAt,
      skippedRecords: this.skipped,
    };
  }

  /** The header, which in the older layout is the whole session. */
  private begin({ sessionId, startTime, summary, messages }: JsonObject): void {
    this.sessionId ??= asString(sessionId);
    this.updatedAt ??= asTime(startTime);
    this.title = asString(summary) ?? this.title;
    for (const message of asObjects(messages)) this.put(message);
  }

  private put(record: JsonObject): void {
    const id = asString(record.id);
    if (!MESSAGE_TYPES.includes(record.type)) this.unknown.add(record.type);
    if (id === undefined || this.copies.has(id) || !MESSAGE_TYPES.includes(record.type)) return;
    const at = asTime(record.timestamp);
    const message = messageOf(record, { id, at, cwd: this.file.cwd }, this.file.parentId !== null);
    const known = this.byId.get(id);
    if (!known && !record.tokens && this.isCopy(id, message)) return;
    this.ledger.record(usageOf(record.tokens), { at, id, model: message.model });
    this.hasRows ||= message.rows.length > 0;
    if (known) {
      Object.assign(known, message, { rows: reusing(known.rows, message.rows) });
      return;
    }
    this.originals = message.role === 'compaction' ? this.messagesByText() : undefined;
    if (message.ending) this.interruptLastReply();
    if (message.role === 'prompt') this.dropEarlierAttempt(message);
    this.byId.set(id, message);
    this.messages.push(message);
    this.updatedAt = at ?? this.updatedAt;
  }

  /** A prompt that was taken back unanswered and then sent again is one message. */
  private dropEarlierAttempt({ rows: [row] }: Message): void {
    const attempt = row?.kind === 'user' && this.unanswered.get(row.text);
    if (!attempt) return;
    attempt.rows = [];
    this.unanswered.delete(row.text);
  }

  private messagesByText(): Map<string, Message> {
    return new Map(this.messages.map((message) => [`${message.role}:${message.text ?? ''}`, message]));
  }

  private isCopy(id: string, { role, text, rows }: Message): boolean {
    if (!this.originals || (role !== 'prompt' && role !== 'reply' && rows.length)) return false;
    const original = this.originals.get(`${role}:${text ?? ''}`);
    if (!original && rows.length && text !== SNAPSHOT_REPLY) return false;
    this.copies.add(id);
    if (original) this.byId.set(id, original);
    return true;
  }

  private interruptLastReply(): void {
    const last = this.messages.findLast((message) => message.ending);
    if (last?.role === 'reply') last.rows = settleActions(last.rows);
  }

  private set({ summary, messages }: JsonObject): void {
    this.title = asString(summary) ?? this.title;
    if (!Array.isArray(messages)) return;
    // The whole context again: only what is new in it counts.
    const originals = this.messagesByText();
    for (const record of asObjects(messages).filter(({ id }) => !this.byId.has(id))) {
      this.originals = originals;
      this.put(record);
    }
    this.originals = undefined;
  }

  private remove(ids: unknown): void {
    if (!Array.isArray(ids) || !ids.length) return;
    const last = this.messages.findLast((message) => message.ending);
    // Taking back the last prompt is how Gemini deals with a request that failed, unless it is compacting.
    const compacting = this.messages.at(-1)?.role === 'compaction';
    const prompt = this.messages.findLast(({ role }) => role === 'prompt');
    // Loading a session also removes prompts, but leaves their replies.
    const isRemoved = (message: Message): boolean => ids.some((id) => this.byId.get(id) === message);
    if (!compacting && prompt && last && last.ending !== 'completed' && isRemoved(prompt) && isRemoved(last))
      this.takeBack(prompt, last);
    this.originals = undefined;
  }

  /** A turn that had replies is taken back only when it is cancelled. */
  private takeBack(prompt: Message, last: Message): void {
    const [row] = prompt.rows;
    last.ending = last === prompt && row?.kind === 'user' ? 'failed' : 'stopped';
    if (row?.kind !== 'user') return;
    prompt.rows = [{ ...row, takenBack: true }];
    if (last === prompt) this.unanswered.set(row.text, prompt);
  }

  private rewind(target: Message | undefined): void {
    const start = target ? this.messages.lastIndexOf(target) : -1;
    if (!target || start === -1) return;
    const after = this.messages.slice(start);
    const last = this.messages.findLast((message) => message.ending);
    if (last?.ending === 'open' && target === after.findLast(({ role }) => role === 'prompt')) {
      this.takeBack(target, last);
      return;
    }
    if (target.role === 'other' || !after.some(({ role }) => role === 'reply')) {
      if (last?.ending === 'open') last.ending = 'failed';
      return;
    }
    this.messages.length = start;
    this.messages.push(...after.filter(({ role }) => role === 'compaction'));
  }
}
