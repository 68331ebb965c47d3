import { agentById } from '../../agents/registry.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { isOpen } from '../../api/model/session.ts';
import type { Core } from '../core.ts';
import { addressOf } from '../../store/segments.ts';

/** A terminal that could not be joined is tried again after this long. */
const RETRY_MS = 5000;

/** Only during a turn: a server keeps the session for as long as we are joined, and our messages would wait for good. */
function runsInTerminal({ record, state }: Pickle): boolean {
  if (record.archived) return false;
  if (!record.driven) return isBusy(state.sighting.session?.status ?? 'idle');
  return state.elsewhere && isOpen(state.transcript?.ending ?? 'empty');
}

/** Brings the requests of sessions in terminals to the dock, for agents that let a second program answer them. */
export class TerminalJoins {
  private readonly joined = new Map<Pickle, AbortController>();

  constructor(private readonly core: Pick<Core, 'fleet' | 'places'>) {}

  update(): void {
    const busy = this.core.fleet.all().filter(runsInTerminal);
    for (const pickle of this.joined.keys()) if (!busy.includes(pickle)) this.leave(pickle);
    for (const pickle of busy) if (!this.joined.has(pickle)) void this.join(pickle);
  }

  close(): void {
    for (const pickle of this.joined.keys()) this.leave(pickle);
  }

  private leave(pickle: Pickle): void {
    this.joined.get(pickle)?.abort();
    this.joined.delete(pickle);
  }

  private async join(pickle: Pickle): Promise<void> {
    const { segment, record } = pickle;
    const runner = agentById(segment.agent)?.runner;
    if (!runner?.joinTerminal) return;
    const stay = new AbortController();
    this.joined.set(pickle, stay);
    const session = addressOf(segment, record.cwd);
    await runner
      .joinTerminal(session, this.core.places, (question, gone) => pickle.ask(question, gone), stay.signal)
      // The terminal's own prompt still works.
      .catch(() => undefined);
    setTimeout(() => this.joined.get(pickle) === stay && this.leave(pickle), RETRY_MS).unref();
  }
}
