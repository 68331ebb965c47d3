import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { typedPart } from '../../agents/kit/preface.ts';
import { agentById } from '../../agents/registry.ts';
import { phrase, phraseOf, verbatim } from '../../api/language.ts';
import type { Transcript } from '../../api/model/session.ts';
import { ProcessProbe } from '../../sessions/status/process-probe.ts';
import type { Segment } from '../../store/pickles.ts';
import { addressOf, isSameSession, rowsOfSegment } from '../../store/segments.ts';
import { headOf } from '../queue/queue.ts';
import type { PickleModel } from '../state/model.ts';
import { lastPromptIsTakenBack, missesFile, type PickleState } from '../state/state.ts';
import { noteOfLostTurns, OverwriteWatch } from '../transcript/overwritten.ts';
import { readEarlier, requestFor } from './earlier-segments.ts';
import type { Supervisor } from './supervisor.ts';

type Found = Pick<PickleState, 'transcript' | 'contextTokens'> & { file?: string };

/** Agents do not wait for the disk. We do, before giving up our own copy of a message. */
async function flush(file: string): Promise<void> {
  // A database's journal goes only once all of it is on the disk.
  if (!existsSync(file)) return;
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** Keeps a Pickle's state in step with its session, whoever writes to it. */
export class TranscriptReader {
  private probe: ProcessProbe | undefined;
  /** What the next update builds on. It runs ahead of the state during a read. */
  private last: Transcript | null = null;
  private lastOf: Segment | undefined;
  private readonly overwrites = new OverwriteWatch();

  constructor(
    private readonly model: PickleModel,
    private readonly supervisor: Pick<Supervisor, 'run' | 'outdated'>,
  ) {}

  /** Reads what is new, and then shows all that follows from it in one step. */
  async read(afresh = false): Promise<void> {
    const { model } = this;
    if (model.state.record.driven) return this.readDriven(afresh);
    try {
      const found = await this.fetch(false, afresh);
      model.apply({ type: 'sighted', sighting: { unreadable: null } });
      // A message may have come meanwhile, and a driven Pickle's first read decides more.
      if (found.transcript && !this.model.state.record.driven)
        model.apply({ type: 'file_read', ...found, elsewhere: false });
    } catch (error) {
      model.apply({
        type: 'sighted',
        sighting: { unreadable: { kind: 'file-gone', phrase: phraseOf(error) } },
      });
    }
  }

  /** Lets go of the rows here and in the worker. */
  async release(): Promise<void> {
    const { services, state } = this.model;
    this.last = null;
    await services.sessions.unfollow(state.record.id).catch(() => undefined);
  }

  async isOpenElsewhere(): Promise<boolean> {
    const { runner, segment, state, services } = this.model;
    const session = addressOf(segment, state.record.cwd);
    return (
      (await runner.isOpenElsewhere?.(session, services.places, this.supervisor.run?.pid ?? null)) ?? false
    );
  }

  /** Only once the file has been read: a command that left no trace there, and no longer runs, was cut short. */
  dropInterruptedCommand(): void {
    const { record, sending, queue } = this.model.state;
    if (!record.begun || record.begun === sending?.id) return;
    const item = queue.find(({ id }) => id === record.begun);
    if (item) this.model.note('interrupted', verbatim(item.text));
    this.model.apply({ type: 'items_finished', itemIds: [record.begun] });
  }

  private async fetch(driven: boolean, afresh: boolean): Promise<Found> {
    const { services, state, segment } = this.model;
    const { id, cwd, segments } = state.record;
    const last = afresh || !isSameSession(segment, this.lastOf ?? segment) ? null : this.last;
    const update =
      segment.file === null
        ? null
        : await services.sessions.follow(id, requestFor(segment, cwd, driven, !last));
    const rows = (last?.rows.slice(0, update?.from) ?? []).concat(update?.transcript.rows ?? []);
    this.last = update && { ...update.transcript, rows };
    this.lastOf = segment;
    const own = rowsOfSegment(segments, segments.length - 1, rows);
    // A session that the Pickle has come back to ended a turn long ago.
    const isUnused = own.length === 0 && segment.after !== undefined;
    return {
      transcript: this.last && {
        ...this.last,
        rows: own,
        ...(isUnused && { ending: 'empty', limitResetsAt: null }),
      },
      contextTokens: update?.contextTokens ?? null,
      file: update?.file,
    };
  }

  /** Those in the file, and for an agent that writes none, the one that its runner recognises. */
  private arrivedItems(transcript: Transcript | null): string[] {
    const { model } = this;
    const { queue, record } = model.state;
    const item = queue.find(({ id }) => id === record.sent?.itemId);
    if (item && transcript && model.runner.delivered) {
      const since = transcript.rows.findIndex(({ id }) => id === record.sent?.after) + 1;
      const rowId = model.runner.delivered(transcript.rows.slice(since), typedPart(item.text));
      if (rowId) model.apply({ type: 'receipt_found', itemId: item.id, rowId });
    }
    const receipts = [transcript?.driving?.receipts ?? {}, model.state.record.matched ?? {}];
    return queue.flatMap(({ id }) => (receipts.some((found) => Object.hasOwn(found, id)) ? id : []));
  }

  private async readDriven(afresh: boolean): Promise<void> {
    const { model, supervisor } = this;
    const before = model.state.loaded ? model.state.transcript?.driving : undefined;
    const earlier = afresh || !model.state.loaded ? await readEarlier(model) : undefined;
    const [found, wasOverwritten] = await this.overwrites.around(() => this.fetch(true, afresh));
    const lost =
      wasOverwritten &&
      model.runner.sessionIsFile &&
      noteOfLostTurns(model.state.transcript?.rows ?? [], found.transcript?.rows ?? []);
    const itemIds = this.arrivedItems(found.transcript);
    const transcript = found.transcript && this.withOurTurn(found.transcript);
    const now = transcript?.driving;
    // Rows keep their identity unless the file was rewritten, has gone or was read afresh.
    const [first] = model.state.transcript?.rows ?? [];
    const replaced =
      before !== undefined &&
      (!transcript ||
        (first !== undefined && first !== transcript.rows[0] && !lastPromptIsTakenBack(transcript)));
    const grew = (count: 'forks' | 'joins'): boolean =>
      before !== undefined && !replaced && (now?.[count] ?? 0) > before[count];
    const { run } = supervisor;
    // Asking also makes sure that the events which came before these entries have arrived.
    const foreign = run && transcript && !(await run.knows(transcript));
    const isBack = transcript !== null && missesFile(model.state);
    if (replaced || isBack || grew('forks') || grew('joins') || foreign) supervisor.outdated = true;

    if (itemIds.length > 0 && found.file) await flush(model.runner.journalOf?.(found.file) ?? found.file);
    const elsewhere =
      transcript !== null &&
      ((await this.runsElsewhere(transcript)) ||
        (headOf(model.state.queue) !== undefined && (await this.isOpenElsewhere())));

    model.apply({ type: 'file_read', ...found, transcript, earlier, elsewhere });
    if (lost) model.note('system', lost);
    if (run && transcript) model.tail.dropWritten((replyId) => run.hasWritten(replyId, transcript));
    if (itemIds.length > 0) model.apply({ type: 'items_finished', itemIds });
    this.requeueTakenBack(before !== undefined);
    this.dropInterruptedCommand();
    const values = { agent: model.agentName };
    if (grew('forks')) {
      const words = phrase(
        'Another {{agent}} continued from an earlier point. The turns that it left are under “Rewind message…”.',
        values,
      );
      model.note('system', words);
    }
    if (grew('joins'))
      model.note(
        'system',
        phrase('{{agent}} went on in a terminal, and had not seen the last turns from this card.', values),
      );
  }

  /** A message of ours that the agent has dropped again waits at the head of the queue. */
  private requeueTakenBack(wasLoaded: boolean): void {
    const { model } = this;
    const { transcript, record, interruptions } = model.state;
    const row = transcript?.rows.findLast((one) => one.kind === 'user');
    const [id] =
      (row?.takenBack && Object.entries(record.matched ?? {}).find(([, to]) => to === row.id)) || [];
    if (!row || id === undefined) return;
    const images = (row.images ?? []).map((image) => model.services.store.drafts.addImage(image));
    const paused = interruptions > 0 ? 'stopped' : wasLoaded ? 'failed' : 'interrupted';
    const item = { id, text: row.text, images, mode: 'followUp', paused, automatic: false } as const;
    model.apply({ type: 'prompt_returned', item });
    const words = phrase('{{agent}} forgot that turn, so its message is back in the queue.', {
      agent: model.agentName,
    });
    model.note('system', words);
  }

  /** The last turn began with one of our messages, whether or not the agent's file says so. */
  private withOurTurn(transcript: Transcript): Transcript {
    const { driving, rows } = transcript;
    // The file does not say why. If the turn failed, the run does.
    if (driving && lastPromptIsTakenBack(transcript))
      return { ...transcript, ending: 'stopped', driving: { ...driving, turnIsOurs: true } };
    if (!driving || driving.turnIsOurs || transcript.ending === 'completed') return transcript;
    const { matched, sent } = this.model.state.record;
    const place = rows.findLastIndex(({ kind }) => kind === 'user');
    const ours = Object.values({ ...driving.receipts, ...matched });
    // An agent may be killed once it has opened our turn, and before it has written the prompt.
    const lacksPrompt = sent ? place <= rows.findIndex(({ id }) => id === sent.after) : false;
    const turnIsOurs = lacksPrompt || ours.includes(rows[place]?.id ?? '');
    return { ...transcript, driving: { ...driving, turnIsOurs } };
  }

  private async runsElsewhere({ ending, driving }: Transcript): Promise<boolean> {
    const { state, segment, services } = this.model;
    const { verdict, cwd } = state.record;
    const agent = agentById(segment.agent);
    const accountedFor =
      driving?.turnIsOurs || state.activity.turn !== 'none' || verdict?.entry === driving?.turnEntry;
    this.probe =
      agent && ending === 'open' && !accountedFor
        ? (this.probe ?? new ProcessProbe(agent, services.places))
        : undefined;
    const session = {
      ...segment,
      file: segment.file ?? '',
      cwd,
      ending,
      writtenAt: driving?.turnEntryAt ?? 0,
    };
    return (await this.probe?.status(session)) === 'running';
  }
}
