// A session's model, mode and thinking level. Agents offer each as a config option, or in an older form of its own.
import type { NewSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk';
import { Refusal } from '../../api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../api/model/agents.ts';
import type { Mode, Model, ModelChoice } from '../../api/model/pickle.ts';
import { unknownModel } from '../kit/run/refusals.ts';
import type { RunStatus } from '../runner.ts';

/** The SDK no longer describes `models`. */
export type OpenedSession = Partial<NewSessionResponse> & {
  models?: { currentModelId: string; availableModels: { modelId: string; name: string }[] };
};

type Category = 'model' | 'mode' | 'thought_level';

interface Choice {
  current: string | null;
  options: Mode[];
  configId?: string;
}

export class Settings {
  /** The agent tells it only after a reply. */
  contextWindow = 0;
  /** Ways of asking less that are switched on, by name. */
  loosened: string[] = [];
  private readonly choices: Record<Category, Choice> = {
    model: { current: null, options: [] },
    mode: { current: null, options: [] },
    thought_level: { current: null, options: [] },
  };

  constructor(
    private readonly agent: AgentId,
    private readonly request: (method: string, params: object) => Promise<OpenedSession>,
  ) {}

  take({ configOptions, modes, models }: OpenedSession): void {
    if (modes) {
      const options = modes.availableModes.map(({ id, name }) => ({ id, name }));
      this.choices.mode = { current: modes.currentModeId, options };
    }
    if (models) {
      const options = models.availableModels.map(({ modelId, name }) => ({ id: modelId, name }));
      const current = models.currentModelId;
      // Gemini may leave out the one in the person's settings, to which there would be no way back.
      if (options.length > 0 && !options.some(({ id }) => id === current))
        options.unshift({ id: current, name: current });
      this.choices.model = { current, options };
    }
    if (configOptions) this.takeOptions(configOptions);
  }

  modeChanged(modeId: string): void {
    this.choices.mode.current = modeId;
  }

  /** `storedModel` stands in where the agent names none, as Copilot does with a provider of the person's. */
  status(storedModel: string | null): Omit<RunStatus, 'isInTurn' | 'session'> {
    const { model, mode, thought_level: thinking } = this.choices;
    const id = model.current ?? storedModel;
    const current = id === null ? null : (model.options.find((one) => one.id === id) ?? { id, name: id });
    return {
      model: current && { ...this.modelOf(current), contextWindow: this.contextWindow },
      thinkingLevel: thinking.current,
      thinkingLevels: thinking.options.map((one) => one.id),
      mode: mode.current,
      modes: mode.options,
    };
  }

  models(): Model[] {
    return this.choices.model.options.map((option) => this.modelOf(option));
  }

  async setModel({ provider, id }: ModelChoice): Promise<void> {
    const { current, options } = this.choices.model;
    const isMeant = (value: string): boolean => {
      const model = this.modelOf({ id: value, name: '' });
      return provider ? model.provider === provider && model.id === id : value === id || model.id === id;
    };
    if (current !== null && isMeant(current)) return;
    const unlisted = provider && provider !== this.agent ? `${provider}/${id}` : id;
    const value = options.length > 0 ? options.find((one) => isMeant(one.id))?.id : unlisted;
    if (value === undefined) throw unknownModel(AGENT_NAMES[this.agent], id);
    await this.set('model', value);
    this.contextWindow = 0;
  }

  async choose(category: Exclude<Category, 'model'>, value: string): Promise<void> {
    const { current, options } = this.choices[category];
    if (value === current) return;
    if (!options.some(({ id }) => id === value))
      throw new Refusal('{{agent}} does not offer “{{choice}}”.', {
        agent: AGENT_NAMES[this.agent],
        choice: value,
      });
    await this.set(category, value);
  }

  private async set(category: Category, value: string): Promise<void> {
    const { configId } = this.choices[category];
    const answer = await (configId === undefined
      ? this.request(`session/set_${category}`, { [`${category}Id`]: value })
      : this.request('session/set_config_option', { configId, value }));
    this.choices[category].current = value;
    this.take(answer);
  }

  private takeOptions(configOptions: SessionConfigOption[]): void {
    // The levels come and go with the model.
    this.choices.thought_level = { current: null, options: [] };
    for (const option of configOptions) {
      if (option.type !== 'select' || !Object.hasOwn(this.choices, option.category ?? '')) continue;
      this.choices[option.category as Category] = {
        configId: option.id,
        current: option.currentValue,
        options: option.options
          .flatMap((one) => ('group' in one ? one.options : one))
          .map(({ value, name }) => ({ id: value, name })),
      };
    }
    this.loosened = configOptions.flatMap(({ category, currentValue, name }) =>
      category === 'permissions' && currentValue === 'on' ? name : [],
    );
  }

  /** An agent that has several providers puts one before each model's id and name. */
  private modelOf({ id, name }: Mode): Model {
    const [, provider, rest = id] = /^([^/]+)\/(.+)$/.exec(id) ?? [];
    const ownName = provider ? name.slice(name.indexOf('/') + 1) : name;
    return { provider: provider ?? this.agent, id: rest, name: ownName, contextWindow: 0 };
  }
}
