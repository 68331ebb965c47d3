import { open } from 'node:fs/promises';
import { agentById } from '../../agents/registry.ts';
import { phrase, phraseOf, verbatim } from '../../api/language.ts';
import type { Transcript } from '../../api/model/session.ts';
import { ProcessProbe } from '../../sessions/status/process-probe.ts';
import type { PickleModel } from '../state/model.ts';
import type { PickleState } from '../state/state.ts';
import type { Supervisor } from './supervisor.ts';

/** Agents do not wait for the disk. We do, before giving up our own copy of a message. */
async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** Keeps a Pickle's state in step with its session, whoever writes to it. */
export class TranscriptReader {
  private probe: ProcessProbe | undefined;
  /** What the next update builds on. It runs ahead of the state during a read. */
  private last: Transcript | null = null;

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

  /** Only once the file has been read: a command that left no trace there, and no longer runs, was cut short. */
  dropInterruptedCommand(): void {
    const { record, sending, queue } = this.model.state;
    if (!record.begun || record.begun === sending?.id) return;
    const item = queue.find(({ id }) => id === record.begun);
    if (item) this.model.note('interrupted', verbatim(item.text));
    this.model.apply({ type: 'items_finished', itemIds: [record.begun] });
  }

  private async fetch(
    driven: boolean,
    afresh: boolean,
  ): Promise<Pick<PickleState, 'transcript' | 'contextTokens'>> {
    const { services, state, segment } = this.model;
    const { id, cwd } = state.record;
    const { agent, nativeId, file } = segment;
    const request = { agent, nativeId, file: file ?? '', cwd, driven, afresh: afresh || !this.last };
    const update = file === null ? null : await services.sessions.follow(id, request);
    const rows = [...(this.last?.rows.slice(0, update?.from) ?? []), ...(update?.transcript.rows ?? [])];
    this.last = update && { ...update.transcript, rows };
    return { transcript: this.last, contextTokens: update?.contextTokens ?? null };
  }

  private async readDriven(afresh: boolean): Promise<void> {
    const { model, supervisor } = this;
    const before = model.state.loaded ? model.state.transcript?.driving : undefined;
    const { transcript, contextTokens } = await this.fetch(true, afresh);
    const now = transcript?.driving;
    const replaced = before !== undefined && before.reading !== now?.reading;
    const grew = (count: 'forks' | 'joins'): boolean =>
      before !== undefined && !replaced && (now?.[count] ?? 0) > before[count];
    const { run } = supervisor;
    // Asking also makes sure that the events which came before these entries have arrived.
    const foreign = run && transcript && !(await run.knows(transcript));
    if (replaced || grew('forks') || grew('joins') || foreign) supervisor.outdated = true;

    const itemIds = model.state.queue.flatMap(({ id }) => (now && Object.hasOwn(now.receipts, id) ? id : []));
    if (itemIds.length > 0 && model.segment.file) await flush(model.segment.file);
    const elsewhere = transcript !== null && (await this.runsElsewhere(transcript));

    model.apply({ type: 'file_read', transcript, contextTokens, elsewhere });
    if (run && transcript) model.tail.dropWritten((replyId) => run.hasWritten(replyId, transcript));
    if (itemIds.length > 0) model.apply({ type: 'items_finished', itemIds });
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
