import type { DrivingFacts, EarlierBranch, Transcript, UsageSample } from '../../../api/model/session.ts';
import { asNumber, asObject, asString, asTime, isObject, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { addUsage, NO_USAGE, oversizedRow } from '../../kit/rows.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { UnknownKinds } from '../../kit/unknown-kinds.ts';
import { Branch, type Entry } from './branch.ts';
import { entryFacts, usageOf } from './entries.ts';
import { earlierBranches, leafBeforeRewinds } from './history.ts';
import { SHELL_MARK } from './marks.ts';

interface Header {
  id: string;
  cwd: string | null;
  at: number | null;
  forked: boolean;
}

function promptsSince(entryId: string | undefined, tip: Entry | null): number {
  let prompts = 0;
  for (let entry = tip; entry; entry = entry.parent) {
    if (entry.rows.some(({ kind }) => kind === 'user')) prompts++;
    if (entry.id === entryId) return prompts;
  }
  return 0;
}

/** A Pi session file, versions 1 to 3: a tree of entries whose last line is the active leaf. */
export class PiLog implements RecordSink {
  private header: Header | null = null;
  private readonly entries = new Map<string, Entry>();
  private leaf: Entry | null = null;
  private readonly receipts: Record<string, string> = {};
  private readonly parents: Record<string, string> = {};
  private lastReplyAt = 0;
  private forks = 0;
  private joins = 0;
  /** Null once the leaf has moved, until they are next asked for. */
  private branches: EarlierBranch[] | null = [];
  private title: string | null = null;
  private readonly unknown = new UnknownKinds();
  private model: string | undefined;
  private usage = NO_USAGE;
  private cost = 0;
  private readonly samples: UsageSample[] = [];
  private skipped = 0;
  private markedShell: string | undefined;
  private active: Branch | null = null;
  /** For the end of a turn that another program's turn was put after: the start of that one. */
  private readonly joinedAfter = new Map<Entry, Entry>();

  private get branch(): Branch {
    return (this.active ??= new Branch(this.leaf));
  }

  add(record: JsonObject): void {
    const at = asTime(record.timestamp);
    if (record.type === 'session') {
      const id = asString(record.id);
      if (id)
        this.header ??= { id, cwd: asString(record.cwd) ?? null, at, forked: 'parentSession' in record };
      return;
    }
    const message = asObject(record.message);
    // Version 1 has no ids.
    const id = asString(record.id) ?? `line-${this.entries.size}`;
    if (this.entries.has(id)) return;
    const facts = entryFacts(record, { id, at, cwd: this.header?.cwd ?? null });
    if (facts.unknown) this.unknown.add(...facts.unknown);
    // Nothing can name it as its parent.
    if (facts.unknown && record.id === undefined) return;
    // A parent lost to damage was almost surely the line before.
    const parent =
      record.parentId === null ? null : (this.entries.get(asString(record.parentId) ?? '') ?? this.leaf);
    const entry: Entry = { ...facts, id, parent, at };

    if (
      record.type === 'context_edit' &&
      record.targetId === parent?.id &&
      parent?.rows.at(-1)?.kind === 'error'
    ) {
      // Pi takes a failed reply out of the context just before it tries again.
      entry.ending = 'open';
    }
    const [row] = entry.rows;
    if (row?.kind === 'compaction')
      entry.rows = [{ ...row, keptPrompts: promptsSince(asString(record.firstKeptEntryId), parent) }];
    if (record.type === 'session_info') this.title = asString(record.name)?.trim() || null;
    if (entry.role === 'reply') this.lastReplyAt = asNumber(message.timestamp) ?? 0;
    this.model = entry.model?.id ?? this.model;
    this.noteReceipt(record, entry);
    this.countUsage(record.usage ?? message.usage, entry);
    if (parent && asString(record.parentId) && parent.id !== record.parentId) this.parents[id] = parent.id;
    this.link(entry, entry.moved !== undefined || record.type === 'branch_summary');
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.skipped++;
    if (reason === 'damaged' || !this.leaf) return;
    this.leaf.rows.push(oversizedRow(`oversized-${this.skipped}`));
    this.active = null;
  }

  transcript(): Transcript | null {
    if (!this.header) return null;
    const { rows, ending, model } = this.branch;
    const limit = ending === 'limited' ? rows.findLast((row) => row.kind === 'error') : undefined;
    return {
      nativeId: this.header.id,
      parentId: null,
      cwd: this.header.cwd,
      title: this.title,
      model: model?.id ?? null,
      rows: [...rows],
      plan: [],
      usage: this.usage,
      samples: [...this.samples],
      cost: this.cost,
      ending,
      limitResetsAt: limit?.kind === 'error' ? resetTimeIn(limit.text, limit.at) : null,
      updatedAt: this.leaf?.at ?? this.header.at,
      skippedRecords: this.skipped,
      ...this.unknown.totals(),
      driving: this.drivingFacts(),
    };
  }

  private drivingFacts(): DrivingFacts {
    const { branch, entries, leaf, receipts, lastReplyAt, forks, joins, parents } = this;
    const { turnEntry, turnIsOurs, model = null, thinkingLevel = null, contextTokens } = branch;
    return {
      ...{ receipts, lastReplyAt, forks, joins, parents },
      ...{ turnEntry, turnIsOurs, model, thinkingLevel, contextTokens },
      leaf: leaf?.id ?? null,
      turnEntryAt: entries.get(turnEntry ?? '')?.at ?? null,
      openCalls: Object.fromEntries(branch.openCalls),
      branches: (this.branches ??= earlierBranches(entries, leaf)),
      rewoundFrom: leafBeforeRewinds(entries, branch),
    };
  }

  private link(entry: Entry, isMove: boolean): void {
    this.entries.set(entry.id, entry);
    const { parent } = entry;
    const joined = parent && !isMove && entry.role !== 'input' ? this.joinedAfter.get(parent) : undefined;
    if (parent && joined) {
      // The turn was still going on, and stays in one piece.
      this.joinedAfter.delete(parent);
      this.join(entry, joined);
      this.active = null;
      return;
    }
    if (parent !== this.leaf && !isMove && this.leaf) {
      if (this.passesOverOurTurns(entry)) {
        this.join(this.leaf, entry);
        this.joins++;
      } else this.forks++;
    }
    if (entry.parent === this.leaf) this.active?.extend(entry);
    else this.active = this.branches = null;
    this.leaf = entry;
  }

  private join(earlier: Entry, later: Entry): void {
    later.parent = earlier;
    this.parents[later.id] = earlier.id;
    this.joinedAfter.set(earlier, later);
  }

  /** A Pi that was open all along knows nothing of what the card has sent since, and so cannot mean to drop it. */
  private passesOverOurTurns({ parent, receipt }: Entry): boolean {
    const passed: Entry[] = [];
    let entry = this.leaf;
    for (; entry && entry !== parent; entry = entry.parent) if (entry.role === 'input') passed.push(entry);
    // Our own Pi marks every move that it makes.
    return (
      entry === parent && (Boolean(receipt) || (passed.length > 0 && passed.every((input) => input.receipt)))
    );
  }

  private noteReceipt(record: JsonObject, entry: Entry): void {
    const receipt = entry.role === 'shell' ? this.markedShell : entry.receipt;
    if (receipt) this.receipts[receipt] = entry.id;
    this.markedShell = record.customType === SHELL_MARK ? asString(asObject(record.data).id) : undefined;
  }

  private countUsage(recorded: unknown, { id, at, role }: Entry): void {
    if (!isObject(recorded)) return;
    // A fork replays its parent's entries, which were counted there.
    if (this.header?.forked && at !== null && at < (this.header.at ?? 0)) return;
    const usage = usageOf(recorded);
    this.usage = addUsage(this.usage, usage);
    const cost = asNumber(asObject(recorded.cost).total);
    this.cost += cost ?? 0;
    // Entry ids are short, and unique only within a file.
    if (usage.input + usage.output + usage.cacheRead > 0)
      this.samples.push({
        ...usage,
        at,
        id: `${id}@${at ?? ''}`,
        model: this.model,
        cost,
        ...(role !== 'reply' && { aside: true }),
      });
  }
}
