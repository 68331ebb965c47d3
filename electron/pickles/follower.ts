import { phrase } from '../api/language.ts';
import { OtherWriter } from './other-writer.ts';
import type { PickleState } from './state.ts';
import type { Supervisor } from './supervisor.ts';

/** How often to check that the other program of a turn is still there. */
const ELSEWHERE_CHECK_MS = 1500;

/** Keeps a Pickle's state in step with its session file, whoever writes to it. */
export class Follower {
  private readonly otherWriter = new OtherWriter();
  private recheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly state: PickleState,
    private readonly supervisor: Pick<Supervisor, 'current' | 'stale'>,
    /** Asks for another `absorb` in the Pickle's own order. Without it, the file is not watched. */
    private readonly look: (() => void) | null,
  ) {}

  /** Reads what is new, and then shows all that follows from it in one step. */
  async absorb(): Promise<void> {
    const { state } = this;
    const { file } = state;
    const before = {
      log: file.log,
      existed: file.exists,
      leaf: file.log.leaf,
      forks: file.log.foreignForks,
      joins: file.log.joinedTurns,
    };
    await file.read(state.record.file);
    const { log } = file;
    const replaced = before.existed && log !== before.log;
    const forked = state.loaded && log === before.log && log.foreignForks > before.forks;
    const joined = state.loaded && log === before.log && log.joinedTurns > before.joins;
    const pi = this.supervisor.current;
    // Asking also makes sure that the events which came before these entries have arrived.
    const foreign =
      pi !== null && log.leaf !== null && log.leaf !== before.leaf && !(await pi.knows(log.leaf.id));
    if (replaced || forked || joined || foreign) this.supervisor.stale = true;

    const landed = state.queue.some(({ id }) => log.receipts.has(id));
    if (landed) await file.flush();
    const elsewhere = await this.runsElsewhere();

    const turnEnded = state.loaded && state.elsewhere && !elsewhere;
    Object.assign(state, {
      transcript: log.transcript(),
      turnEntry: log.branch.turnEntry,
      elsewhere,
      loaded: true,
    });
    state.live.written(log.lastReplyStamp);
    if (landed) state.rememberQueue(state.queue.filter(({ id }) => !log.receipts.has(id)));
    if (state.sending !== undefined && log.receipts.has(state.sending)) {
      state.sending = undefined;
      state.live.endShell();
    }
    state.dropInterruptedCommand();
    if (file.exists) state.remember({ written: true, ...(turnEnded && { unread: true }) });
    if (forked) {
      state.note(
        'system',
        phrase(
          'Another Pi continued from an earlier point. The turns that it left are under “Rewind message…”.',
        ),
      );
    }
    if (joined)
      state.note(
        'system',
        phrase('A Pi in a terminal went on, and had not seen the last turns from this card.'),
      );
    state.changed();
    this.keepWatching();
  }

  async stop(): Promise<void> {
    clearTimeout(this.recheck);
    await this.state.file.unwatch();
  }

  private async runsElsewhere(): Promise<boolean> {
    const { file, record, activity } = this.state;
    const { ending, turnIsOurs, turnEntry } = file.log.branch;
    const accountedFor = turnIsOurs || activity.turn !== 'none' || record.verdict?.entry === turnEntry;
    if (ending === 'open' && !accountedFor)
      return this.otherWriter.isAtWork(record, file.log, this.state.around.places);
    this.otherWriter.forget();
    return false;
  }

  private keepWatching(): void {
    clearTimeout(this.recheck);
    if (this.state.record.archived || !this.look) return;
    this.state.file.watch(this.look);
    if (this.state.elsewhere) this.recheck = setTimeout(this.look, ELSEWHERE_CHECK_MS);
  }
}
