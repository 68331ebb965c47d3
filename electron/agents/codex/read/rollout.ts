import { isOpen, type Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { firstLine, taskTitle } from '../../kit/describe.ts';
import { Dialogue } from './dialogue.ts';
import { Driving, type OwnFacts } from './driving.ts';
import type { RolloutFile } from './files.ts';
import { type Header, headerOf, Replay } from './header.ts';
import { isIgnoredRecord } from './ignored.ts';

/** One rollout file. Sorts its own records from those that it inherited or that a rewind dropped. */
export class Rollout implements RecordSink {
  private readonly dialogue: Dialogue;
  private readonly driving = new Driving();
  private header: Header | undefined;
  private lastHeader: Header | undefined;
  private nickname: string | undefined;
  private replay = new Replay(undefined);
  /** Active while the records are a copy of a subagent's, whose prompts are not the person's. */
  private copiedSubagent: Replay | undefined;

  /** Records from `endOrdinal` on were rewound, and count only for their usage. */
  constructor(
    private readonly file: RolloutFile,
    private readonly endOrdinal: number = Infinity,
  ) {
    this.dialogue = new Dialogue(file.segmentId);
  }

  get base(): Header['base'] {
    return this.header?.base;
  }

  facts(): OwnFacts {
    return { ...this.driving.facts(), openCalls: this.dialogue.actions.open() };
  }

  add(record: JsonObject): void {
    const at = asTime(record.timestamp);
    if (record.type === 'session_meta') this.begin(asObject(record.payload), at);
    else if ('payload' in record) this.addEnvelope(record, at);
    else if (record.type === undefined && 'id' in record) this.begin(record, at);
    else this.dialogue.addBareItem(record);
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.dialogue.timeline.skip(reason);
  }

  /** Another rollout goes on from here, and never with a turn that is open. */
  close(): void {
    const { timeline } = this.dialogue;
    if (isOpen(timeline.ending)) timeline.end('stopped');
  }

  transcript(): Transcript | null {
    const { header } = this;
    const { timeline, title, meter } = this.dialogue;
    if (!header && !timeline.rows.length) return null;
    const transcript = timeline.transcript({
      nativeId: header?.id || this.file.threadId,
      parentId: header?.parentId ?? null,
      title,
    });
    // A nickname tells subagents apart, but not what they do.
    if (this.nickname)
      transcript.title ??= firstLine([this.nickname, taskTitle(transcript)].filter(Boolean).join(': '));
    return meter.quota ? { ...transcript, quota: meter.quota } : transcript;
  }

  /** Any later header is that of the thread which the one before it copied. */
  private begin(meta: JsonObject, at: number | null): void {
    const { dialogue, lastHeader } = this;
    this.lastHeader = headerOf(meta, at);
    if (lastHeader) {
      if (this.lastHeader.parentId) this.copiedSubagent ??= new Replay(lastHeader);
      return;
    }
    this.header = this.lastHeader;
    this.replay = new Replay(this.header);
    dialogue.person.isSubagent = Boolean(this.header.parentId);
    this.nickname = asString(meta.agent_nickname);
    dialogue.timeline.cwd = asString(meta.cwd) ?? null;
    dialogue.timeline.updatedAt = at;
  }

  private addEnvelope(record: JsonObject, at: number | null): void {
    const { dialogue, replay } = this;
    const payload = asObject(record.payload);
    const ordinal = asNumber(record.ordinal) ?? 0;
    replay.advance(payload, at);
    this.copiedSubagent?.advance(payload, at);
    const isSubagent = Boolean(this.header?.parentId);
    if (ordinal < (this.header?.firstOwnOrdinal ?? 0) || (replay.active && isSubagent)) return;
    dialogue.person.isSubagent = isSubagent || this.copiedSubagent?.active === true;
    this.driving.add(record.type, payload, ordinal >= this.endOrdinal);
    if (record.type === 'token_usage_record') {
      dialogue.meter.response(payload, at, replay.active);
    } else if (payload.type === 'token_count') {
      // A rollout that continues another may first repeat the count that it inherited.
      const continues = this.base !== undefined || (this.header?.copiesParent && isSubagent);
      const inherited = replay.active || (continues === true && !dialogue.responded);
      dialogue.meter.runningCount(payload, at, inherited);
    } else if (ordinal < this.endOrdinal) {
      this.addPayload(record.type, payload, at);
    }
  }

  private addPayload(type: unknown, payload: JsonObject, at: number | null): void {
    const { dialogue } = this;
    const { timeline } = dialogue;
    // Codex writes this whenever it opens a thread, which is no work on it.
    if (payload.type !== 'thread_settings_applied') timeline.updatedAt = at ?? timeline.updatedAt;
    if (type === 'event_msg') dialogue.addEvent(payload, at);
    else if (type === 'response_item') dialogue.addModelItem(payload, at);
    else if (type === 'compacted') dialogue.addCompaction(payload, at);
    else if (type === 'turn_context') {
      timeline.model = asString(payload.model) ?? timeline.model;
      dialogue.actions.movedTo = asString(payload.cwd);
    } else if (!isIgnoredRecord(type)) timeline.unknown.add(type);
  }
}
