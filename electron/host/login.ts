import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../agents/agent.ts';
import { piFolder } from '../agents/pi/index.ts';
import type { Shared } from '../api/methods/host.ts';
import { PiConnection } from '../agents/pi/run/connection.ts';
import { finishesWithin, SerialQueue } from '../base/timing.ts';

const CHECK_DEADLINE_MS = 60_000;
const WATCH_INTERVAL_MS = 1000;

/** Whether Pi has a model that it can use. While it has none, a login made in a terminal is noticed. */
export class Login {
  state: Shared['login'] = 'unknown';
  private readonly serial = new SerialQueue();
  private readonly files: string[];
  private pi: PiConnection | undefined;
  private closed = false;
  private readonly recheck = (): void => void this.check();

  constructor(
    private readonly places: Places,
    private readonly cwd: string,
    private readonly onChange: () => void,
  ) {
    this.files = ['auth.json', 'models.json'].map((name) => join(piFolder(places), name));
  }

  check(): Promise<Shared['login']> {
    return this.serial.run(async () => {
      if (this.closed) return this.state;
      const pi = new PiConnection(
        { cwd: this.cwd, args: ['--no-session'], env: this.places.env },
        () => undefined,
      );
      this.pi = pi;
      const models = pi.models();
      if (await finishesWithin(CHECK_DEADLINE_MS, models))
        this.become((await models).length ? 'ready' : 'missing');
      await pi.process.close();
      return this.state;
    });
  }

  become(state: Shared['login']): void {
    if (state === this.state || this.closed) return;
    this.state = state;
    this.unwatch();
    // By polling, because Pi's folder may not exist yet.
    if (state === 'missing')
      for (const file of this.files) watchFile(file, { interval: WATCH_INTERVAL_MS }, this.recheck);
    this.onChange();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.unwatch();
    await this.pi?.process.close();
  }

  private unwatch(): void {
    for (const file of this.files) unwatchFile(file, this.recheck);
  }
}
