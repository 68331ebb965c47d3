import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { RpcSessionState } from '@earendil-works/pi-coding-agent';
import { Refusal } from '../api/language.ts';
import type { SlashCommand } from '../api/model/pickle.ts';
import { ROLE_VARIABLE } from '../agents/pi/run/bridge.ts';
import { modelOf, PiConnection } from '../agents/pi/run/connection.ts';
import type { PiEvent, PiExit } from '../agents/pi/run/process.ts';
import { FolderGone, isFolder } from './problems.ts';
import type { PickleState } from './state.ts';
import { finishesWithin } from '../base/timing.ts';

const START_DEADLINE_MS = 90_000;

function asksQuestion(event: PiEvent): event is PiEvent & { title: string } {
  return (
    event.type === 'extension_ui_request' && ['select', 'confirm', 'input', 'editor'].includes(event.method)
  );
}

export interface PiListener {
  event(event: PiEvent): void;
  crash(exit: PiExit): void;
}

/** The life of one Pickle's Pi: started from the file when needed, and let go again. */
export class Supervisor {
  current: PiConnection | null = null;
  commands: SlashCommand[] = [];
  /** The file or Pi's settings have changed under it. It is replaced once it has nothing in hand. */
  stale = false;
  private instructionsEdited: number | undefined;
  private sessionFile: string | undefined;
  private leaving: Promise<void> = Promise.resolve();

  constructor(
    private readonly state: PickleState,
    private readonly listener: PiListener,
  ) {}

  checkFolder(): void {
    const { cwd } = this.state.record;
    // Pi reads the folder's instructions only when it starts.
    const edited = statSync(join(cwd, 'AGENTS.md'), { throwIfNoEntry: false })?.mtimeMs;
    if (this.state.record.role === 'main' && edited !== this.instructionsEdited) this.stale = true;
    this.instructionsEdited = edited;
    if (isFolder(cwd)) return;
    // A process keeps the old folder even if one of the same name comes back.
    this.stale = true;
    throw new FolderGone('The folder {{cwd}} is gone. Put it back and resume, or choose where it is now.', {
      cwd,
    });
  }

  async start(): Promise<void> {
    await this.leaving;
    const { record, file, around } = this.state;
    const args = file.exists && record.file ? ['--session', record.file] : ['--session-id', record.nativeId];
    const env = { ...around.places.env, [ROLE_VARIABLE]: record.role };
    const { promise: cannotStart, reject: blocked } = Promise.withResolvers<never>();
    let hasAnswered = false;
    const pi: PiConnection = new PiConnection({ cwd: record.cwd, args, env }, (event) => {
      if (this.current !== pi) return;
      if (!asksQuestion(event) || hasAnswered) this.listener.event(event);
      else
        blocked(
          new Refusal(
            'A Pi extension asks “{{title}}” while Pi starts, when Pi cannot take an answer from an app. Answer it once in a terminal, or turn that extension off.',
            { title: event.title },
          ),
        );
    });
    this.current = pi;
    this.stale = false;
    void pi.process.exited.then((exit) => {
      if (this.current !== pi) return;
      this.current = null;
      this.listener.crash(exit);
    });

    const answered = pi.state().then(() => (hasAnswered = true));
    const greeting = Promise.race([cannotStart, answered.then(() => this.greet(pi))]);
    if (await finishesWithin(START_DEADLINE_MS, greeting)) return;
    const failure = Promise.race([greeting, Promise.reject(new Refusal('Pi did not start in time.'))]);
    await Promise.allSettled([failure, this.release()]);
    await failure;
  }

  async release(): Promise<void> {
    const pi = this.current;
    if (pi) {
      this.current = null;
      this.leaving = pi.process.close();
      this.state.happen({ type: 'pi_gone' });
    }
    await this.leaving;
  }

  /** Takes in the model and session that Pi has now; an extension may have changed either. */
  async catchUp(pi: PiConnection): Promise<RpcSessionState> {
    const [now, { levels }] = await Promise.all([
      pi.state(),
      pi.process.request({ type: 'get_available_thinking_levels' }),
    ]);
    const usable = now.model && now.model.provider !== 'unknown' ? modelOf(now.model) : null;
    this.state.remember({ model: usable, thinkingLevel: now.thinkingLevel, thinkingLevels: levels });
    if (now.sessionFile && now.sessionFile !== this.sessionFile) {
      this.sessionFile = now.sessionFile;
      this.state.remember({
        file: now.sessionFile,
        nativeId: now.sessionId,
        written: false,
        ownsFile: false,
      });
    }
    return now;
  }

  private async greet(pi: PiConnection): Promise<void> {
    const { sessionFile } = await pi.state();
    this.sessionFile = sessionFile;
    this.commands = await pi.commands();
    const { relinked, leaf } = this.state.file.log;
    if (leaf && relinked.size > 0) {
      const parents = Object.fromEntries([...relinked].map(({ id, parent }) => [id, parent?.id ?? '']));
      await pi.perform({ op: 'relink', parents, leaf: leaf.id });
    }
    if (!this.state.file.exists) {
      // Stored before any prompt: after a crash, this is where its receipt is looked for.
      this.state.commit({ file: sessionFile ?? null });
      await this.chooseAgain(pi);
    }
    await this.catchUp(pi);
  }

  private async chooseAgain(pi: PiConnection): Promise<void> {
    const { model, thinkingLevel } = this.state.record;
    const now = await pi.state();
    const differs = model && (model.id !== now.model?.id || model.provider !== now.model.provider);
    // A model that has since lost its login leaves Pi's default in place.
    if (differs)
      await pi.process
        .request({ type: 'set_model', provider: model.provider, modelId: model.id })
        .catch(() => undefined);
    if (model && thinkingLevel) {
      await pi.process.request({
        type: 'set_thinking_level',
        level: thinkingLevel as RpcSessionState['thinkingLevel'],
      });
    }
  }
}
