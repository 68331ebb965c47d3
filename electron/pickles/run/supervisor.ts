import { statSync } from 'node:fs';
import { join } from 'node:path';
import { PICKLE_VARIABLE, type Run, type RunEvent, type RunStatus } from '../../agents/runner.ts';
import { Refusal } from '../../api/language.ts';
import type { SlashCommand } from '../../api/model/pickle.ts';
import { finishesWithin } from '../../base/timing.ts';
import type { PickleModel } from '../state/model.ts';
import { missesFile } from '../state/state.ts';
import { standingNoteOf } from '../transcript/pinned.ts';
import { OpenCommands } from './open-commands.ts';
import { folderGone, isFolder } from './problems.ts';

const START_DEADLINE_MS = 90_000;

/** The life of one Pickle's run: started from the file when needed, and let go again. */
export class Supervisor {
  run: Run | null = null;
  readonly commands: OpenCommands;
  /** Those of the last run, which completion can offer while there is none. */
  slashCommands: readonly SlashCommand[] = [];
  /** The file or the agent's settings have changed under it. It is replaced once it has nothing in hand. */
  outdated = false;
  /** A terminal is about to open the session, so no run is started ahead of need. */
  leftForTerminal = false;
  private instructionsEdited: number | undefined;
  private reportedSession: string | undefined;
  private leaving: Promise<void> = Promise.resolve();

  constructor(
    private readonly model: PickleModel,
    private readonly onEvent: (event: RunEvent) => void,
  ) {
    this.commands = new OpenCommands(model.state.record.id);
  }

  checkFolder(): void {
    const { id, cwd, role } = this.model.state.record;
    // An agent reads the folder's instructions only when it starts.
    const edited =
      role === 'main' ? statSync(join(cwd, 'AGENTS.md'), { throwIfNoEntry: false })?.mtimeMs : undefined;
    if (edited !== this.instructionsEdited) this.outdated = true;
    this.instructionsEdited = edited;
    if (isFolder(cwd)) return;
    // A process keeps the old folder even if one of the same name comes back.
    this.outdated = true;
    throw folderGone({ id, agent: this.model.segment.agent, cwd }, true);
  }

  async start(): Promise<void> {
    await this.leaving;
    const { model } = this;
    const { record, transcript } = model.state;
    const { cwd, role, thinkingLevel } = record;
    const { places } = model.services;
    const run = model.runner.start({
      ...{ cwd, role, thinkingLevel, model: record.model },
      places: { ...places, env: { ...places.env, [PICKLE_VARIABLE]: record.id } },
      mode: record.mode ?? null,
      modeBeneath: record.modeBeneath,
      trusted: record.trusted ?? null,
      trustedAt: record.trustedAt,
      standingNote: standingNoteOf(model.pinned),
      session: { ...model.segment, transcript },
      onEvent: (event) => {
        if (this.run !== run) return;
        this.track(event);
        this.onEvent(event);
      },
    });
    this.run = run;
    this.outdated = false;
    this.leftForTerminal = false;
    this.reportedSession = undefined;

    const greeting = run.ready.then(() => this.catchUp(run));
    if (await finishesWithin(START_DEADLINE_MS, greeting)) {
      this.slashCommands = run.slashCommands;
      return;
    }
    const late = new Refusal('{{agent}} did not start in time.', { agent: model.agentName });
    const failure = Promise.race([greeting, Promise.reject(late)]);
    await Promise.allSettled([failure, this.release()]);
    await failure;
  }

  async release(): Promise<void> {
    const { run } = this;
    if (run) {
      this.run = null;
      this.leaving = run.close().then(() => this.commands.killAll());
      this.model.apply({ type: 'run_gone' });
    }
    await this.leaving;
  }

  private track(event: RunEvent): void {
    const { commandsRunFree } = this.model.runner;
    if (event.type === 'outdated') this.outdated = true;
    else if (event.type === 'tool_starting') this.commands.begin(event.call.id);
    else if (event.type === 'tool_ended') this.commands.end(event.callId);
    else if (event.type === 'turn_ended' && !commandsRunFree) this.commands.forgetAll();
    else if (event.type === 'exit') {
      this.run = null;
      if (commandsRunFree) this.commands.begin('not yet announced');
      this.leaving = this.commands.killAll();
    }
  }

  /** Takes in the model and session that the run has now; an extension or a command may have changed either. */
  async catchUp(run: Run): Promise<RunStatus> {
    const { model } = this;
    const status = await run.status();
    model.apply({ type: 'run_reported', status });
    const { session } = status;
    const before = this.reportedSession;
    // Only a message gives up a session whose file has gone.
    if (before === undefined && missesFile(model.state)) return status;
    this.reportedSession = session ? JSON.stringify(session) : before;
    // An agent that cannot load a session with nothing in it opens another.
    const isLoaded =
      before === undefined && model.state.transcript && session?.nativeId === model.segment.nativeId;
    if (!session || before === this.reportedSession || isLoaded) return status;
    const isAnother = before !== undefined && session.nativeId !== model.segment.nativeId;
    // Stored before any prompt: after a crash, this is where its receipt is looked for.
    model.applyDurably({
      type: 'session_changed',
      segment: { ...session, ...(isAnother && { written: false, ownsFile: false }) },
    });
    return status;
  }
}
