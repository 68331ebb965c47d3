import { unwatchFile, watchFile } from 'node:fs';
import { commandLine } from '../../native/os/shell-words.ts';
import type { Places } from '../agents/agent.ts';
import type { Run, Runner } from '../agents/runner.ts';
import type { Shared } from '../api/methods/host.ts';
import { finishesWithin, SerialQueue } from '../base/timing.ts';

const CHECK_DEADLINE_MS = 60_000;
const WATCH_INTERVAL_MS = 1000;

/** Whether an agent has a model that it can use. While it has none, a login made in a terminal is noticed. */
export class Login {
  state: Shared['login'] = 'unknown';
  private readonly serial = new SerialQueue();
  private readonly files: string[];
  private run: Run | undefined;
  private closed = false;
  private readonly recheck = (): void => void this.check();

  constructor(
    private readonly runner: Runner,
    private readonly places: Places,
    private readonly dataFolder: string,
    private readonly onChange: () => void,
  ) {
    this.files = runner.bundled?.loginFiles(places) ?? [];
  }

  /** The line that logs in from a terminal. */
  command(): string {
    const { bundled, loginCommand } = this.runner;
    if (!bundled) return loginCommand;
    return commandLine([bundled.program(this.dataFolder), ...bundled.loginArguments], this.places.home);
  }

  check(): Promise<Shared['login']> {
    return this.serial.run(async () => {
      if (this.closed) return this.state;
      const run = (this.run = this.runner.start({
        ...{ cwd: this.dataFolder, places: this.places, role: 'pickle', session: null },
        ...{
          model: null,
          thinkingLevel: null,
          mode: null,
          trusted: null,
          standingNote: '',
          onEvent: () => undefined,
        },
      }));
      const models = run.ready.then(() => run.models());
      if (await finishesWithin(CHECK_DEADLINE_MS, models))
        this.become((await models).length ? 'ready' : 'missing');
      await run.close();
      return this.state;
    });
  }

  become(state: Shared['login']): void {
    if (state === this.state || this.closed) return;
    this.state = state;
    this.unwatch();
    // By polling, because the agent's folder may not exist yet.
    if (state === 'missing')
      for (const file of this.files) watchFile(file, { interval: WATCH_INTERVAL_MS }, this.recheck);
    this.onChange();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.unwatch();
    await this.run?.close();
  }

  private unwatch(): void {
    for (const file of this.files) unwatchFile(file, this.recheck);
  }
}
