import type { Mode, Model, ModelChoice } from '../../../api/model/pickle.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { unknownModel } from '../../kit/run/refusals.ts';
import { RunExit, type RunRequest, type RunStatus } from '../../runner.ts';
import { modeName } from '../questions.ts';
import { type ClaudeProcess, NAME } from './process.ts';

const PROVIDER = 'anthropic';

/** The model, effort and permission mode of one process. None of them touches the person's settings. */
export class Options {
  mode = 'default';
  /** A command may have changed the model or the effort. */
  isStale = true;
  private offered: JsonObject[] = [];
  private firstMode = 'default';
  /** As it was asked for: several names may stand for one model. */
  private chosen: string | undefined;
  private applied: { model?: string; effort?: string; contextWindow: number } = { contextWindow: 0 };

  constructor(private readonly process: ClaudeProcess) {}

  /** A resumed session has forgotten its mode and effort. One that is no longer on offer is let go. */
  async restore(greeting: JsonObject, { model, thinkingLevel, mode }: RunRequest): Promise<void> {
    this.offered = asObjects(greeting.models);
    this.mode = this.firstMode = asString(greeting.current_permission_mode) ?? this.mode;
    await this.refresh();
    if (model?.provider === '') await this.setModel(model);
    else if (model?.provider === PROVIDER) await this.setModel(model).catch(() => undefined);
    await this.refresh();
    if (thinkingLevel && thinkingLevel !== this.applied.effort && this.efforts.includes(thinkingLevel))
      await this.setEffort(thinkingLevel);
    if (mode && mode !== this.mode) await this.setMode(mode).catch(() => this.setMode('default'));
  }

  async status(): Promise<Omit<RunStatus, 'isInTurn' | 'session'>> {
    await this.refresh();
    const { model = '', effort = null, contextWindow } = this.applied;
    const current = this.current ?? { value: model };
    return {
      model: { ...modelOf(current), contextWindow },
      thinkingLevel: effort,
      thinkingLevels: this.efforts,
      mode: this.mode,
      modes: this.modes,
    };
  }

  models(): Model[] {
    return this.offered.map(modelOf);
  }

  async setModel({ id }: ModelChoice): Promise<void> {
    const named = (key: string): JsonObject | undefined =>
      this.offered.findLast((one) => asString(one[key])?.toLowerCase() === id.toLowerCase());
    const entry = named('value') ?? named('displayName');
    const model = asString(entry?.value) ?? id;
    if ((entry?.resolvedModel ?? model) !== this.applied.model || model.endsWith(']')) {
      // It tries a name that is not on its list against the API.
      await this.process.request('set_model', { model }).catch((error: unknown) => {
        throw entry || error instanceof RunExit ? error : unknownModel(NAME, id);
      });
      this.isStale = true;
    }
    this.chosen = model;
  }

  async setEffort(effortLevel: string): Promise<void> {
    await this.process.request('apply_flag_settings', { settings: { effortLevel } });
    this.isStale = true;
  }

  async setMode(mode: string): Promise<void> {
    this.mode = asString((await this.process.request('set_permission_mode', { mode })).mode) ?? mode;
  }

  /** It changes models by itself when one is overloaded. */
  noteModel(model: unknown): void {
    this.isStale ||= model !== this.applied.model;
  }

  private get current(): JsonObject | undefined {
    const { model } = this.applied;
    const fitting = this.offered.filter(
      ({ value, resolvedModel }) => resolvedModel === model || value === model,
    );
    return (
      fitting.find(({ value }) => value === this.chosen) ??
      fitting.find(({ value }) => value !== 'default') ??
      fitting[0]
    );
  }

  private get efforts(): string[] {
    return [this.current?.supportedEffortLevels].flat().filter((level) => typeof level === 'string');
  }

  /** Those that a terminal cycles through. The others only where the person's settings began in one. */
  private get modes(): Mode[] {
    const ids = ['default', 'acceptEdits', 'plan', ...(this.current?.supportsAutoMode ? ['auto'] : [])];
    return [...new Set([...ids, this.firstMode, this.mode])].map((id) => ({ id, name: modeName(id) }));
  }

  private async refresh(): Promise<void> {
    if (!this.isStale) return;
    this.isStale = false;
    const applied = asObject((await this.process.request('get_settings')).applied);
    const [model, effort] = [asString(applied.model), asString(applied.effort)];
    const { maxTokens } =
      model === this.applied.model
        ? { maxTokens: this.applied.contextWindow }
        : await this.process.request('get_context_usage', { detail: 'summary' });
    this.applied = { model, effort, contextWindow: asNumber(maxTokens) ?? 0 };
  }
}

/** It tells the context window only of the model in use. */
function modelOf({ value, displayName }: JsonObject): Model {
  const id = asString(value) ?? '';
  return { provider: PROVIDER, id, name: asString(displayName) ?? id, contextWindow: 0 };
}
