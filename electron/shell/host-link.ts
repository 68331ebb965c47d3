import type { Methods, Shared, Snapshot } from '../api/methods/host.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import { afterChange } from '../api/methods/snapshot.ts';
import { type Caller, unwrap } from '../api/methods/table.ts';
import type { Host } from '../host/host.ts';

/** The main process's own view of the host: the same calls and the same mirror as any window has. */
export class HostLink {
  readonly call: Caller<Methods>;
  private snapshot: Snapshot;
  private readonly listeners: ((before: Snapshot) => void)[] = [];

  constructor(host: Host) {
    this.snapshot = host.mirror.snapshot();
    const connection = host.connect((event) => {
      if (!('seq' in event)) return;
      const before = this.snapshot;
      this.snapshot = afterChange(before, event);
      // Listeners call the host in turn, which must first finish telling everyone else.
      for (const listener of this.listeners) queueMicrotask(() => listener(before));
    });
    this.call = (async (name: string, input: unknown) =>
      unwrap(await connection.call(name, input))) as Caller<Methods>;
    void this.call('snapshot', {});
  }

  get pickles(): PickleSummary[] {
    return this.snapshot.pickles;
  }

  get shared(): Shared {
    return this.snapshot.shared;
  }

  pickle(id: string): PickleSummary | undefined {
    return this.pickles.find((pickle) => pickle.id === id);
  }

  onChange(listener: (before: Snapshot) => void): void {
    this.listeners.push(listener);
  }
}
