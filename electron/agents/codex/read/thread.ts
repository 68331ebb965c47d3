import { stat } from 'node:fs/promises';
import { t } from '../../../api/language.ts';
import type { DrivingFacts, Row, Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects } from '../../../base/json.ts';
import { drivingFactsIn } from '../../kit/driving-facts.ts';
import { addLine, JsonlTail } from '../../kit/files/jsonl-tail.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { addUsage } from '../../kit/rows.ts';
import { sumOfKinds } from '../../kit/unknown-kinds.ts';
import type { Places, SessionReader } from '../../agent.ts';
import { WholeJson } from '../../kit/files/whole-file.ts';
import { unpacked } from '../../kit/files/unpacked.ts';
import type { OwnFacts } from './driving.ts';
import { findSegment, rolloutFile, rolloutsBefore, threadNames } from './files.ts';
import type { HistoryBase } from './header.ts';
import { Rollout } from './rollout.ts';

async function readCompressed(file: string, rollout: Rollout): Promise<void> {
  const splitter = new LineSplitter({
    line: (text) => addLine(rollout, text),
    oversized: () => rollout.skip('oversized'),
  });
  for await (const chunk of unpacked(file)) splitter.push(chunk);
  splitter.push(Buffer.from('\n'));
}

/** Returns a function that brings a rollout up to date, in whichever form it is stored. */
function follow(file: string, endOrdinal?: number): () => Promise<Rollout> {
  const create = (): Rollout => new Rollout(rolloutFile(file), endOrdinal);
  if (file.endsWith('.jsonl')) {
    const tail = new JsonlTail(file, create);
    return () => tail.read();
  }
  let last: { modifiedAt: number; rollout: Rollout } | undefined;
  return async () => {
    const { mtimeMs } = await stat(file);
    if (last?.modifiedAt === mtimeMs) return last.rollout;
    const rollout = create();
    if (file.endsWith('.zst')) await readCompressed(file, rollout);
    else {
      const { session, items } = asObject(await new WholeJson(file).read());
      for (const record of [asObject(session), ...asObjects(items)]) rollout.add(record);
    }
    last = { modifiedAt: mtimeMs, rollout };
    return rollout;
  };
}

/** A fork takes its parent's turns but not their usage, which the parent counts. */
function continuing(earlier: Transcript, later: Transcript): Transcript {
  const sameThread = earlier.nativeId === later.nativeId;
  const last = later.ending === 'empty' ? earlier : later;
  return {
    ...(earlier.quota && { quota: earlier.quota }),
    ...later,
    ...sumOfKinds([sameThread ? earlier.unknownKinds : undefined, later.unknownKinds]),
    model: later.model ?? earlier.model,
    rows: earlier.rows.concat(later.rows),
    plan: later.plan.length ? later.plan : earlier.plan,
    usage: sameThread ? addUsage(earlier.usage, later.usage) : later.usage,
    samples: sameThread ? earlier.samples.concat(later.samples) : later.samples,
    ending: last.ending,
    limitResetsAt: last.limitResetsAt,
    skippedRecords: earlier.skippedRecords + later.skippedRecords,
  };
}

/** `parts` are oldest first. */
function withDriving(transcript: Transcript, parts: OwnFacts[]): Transcript {
  const driving = parts.reduce(
    (earlier: DrivingFacts, later) => ({
      ...earlier,
      ...later,
      receipts: { ...earlier.receipts, ...later.receipts },
    }),
    drivingFactsIn(transcript),
  );
  return { ...transcript, driving };
}

interface History {
  /** Oldest first. */
  parts: Transcript[];
  facts: OwnFacts[];
  complete: boolean;
}

function gapRow(): Row {
  const text = t('The start of this session was in a file that is gone or cannot be read.');
  return { kind: 'system', id: 'missing-history', at: null, text };
}

/** A thread: its newest rollout, behind the parts of earlier ones that a rewind or fork refers to. */
export class ThreadReader implements SessionReader {
  private readonly readHead: () => Promise<Rollout>;
  private gap: Row | undefined;
  /** Read once: what a rollout refers to never changes. */
  private history: (History & { of: Rollout }) | undefined;

  constructor(
    private readonly file: string,
    private readonly places: Places,
  ) {
    this.readHead = follow(file);
  }

  async read(): Promise<Transcript | null> {
    const head = await this.readHead();
    const own = head.transcript();
    if (!own) return null;
    const title = threadNames(this.places).get(own.nativeId) ?? own.title;
    if (this.history?.of !== head) this.history = { of: head, ...(await this.readHistory(head.base)) };
    const { parts, facts, complete } = this.history;
    const whole = [...parts, own].reduce(continuing);
    const rows = complete ? whole.rows : [(this.gap ??= gapRow()), ...whole.rows];
    return withDriving({ ...whole, title, rows }, [...facts, head.facts()]);
  }

  private async readHistory(first: HistoryBase | undefined): Promise<History> {
    const history: History = { parts: [], facts: [], complete: false };
    const seen = new Set([this.file]);
    const older = rolloutsBefore(this.file, this.places);
    for (let base = first; ;) {
      // A rewind may go back behind whole rollouts, which then count only for their usage.
      for (let left; (left = older.pop()) && left.segmentId !== base?.segmentId;) {
        const spent = (await follow(left.file, 0)().catch(() => undefined))?.transcript();
        if (spent) history.parts.unshift(spent);
      }
      if (!base) return { ...history, complete: true };
      const file = findSegment(base.segmentId, this.places);
      if (!file || seen.has(file)) return history;
      seen.add(file);
      const rollout: Rollout | undefined = await follow(file, base.endOrdinal)().catch(() => undefined);
      rollout?.close();
      const part = rollout?.transcript();
      if (!rollout || !part) return history;
      history.parts.unshift(part);
      history.facts.unshift(rollout.facts());
      base = rollout.base;
    }
  }
}
