import { Refusal, t } from '../../../api/language.ts';
import type { Mode, Model, ModelChoice } from '../../../api/model/pickle.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { unknownModel } from '../../kit/run/refusals.ts';
import type { RunRequest, RunStatus } from '../../runner.ts';
import type { Server } from './server.ts';

/** The sandbox that the person's own settings give. Any mode but this and planning is a permission profile. */
const DEFAULT = 'default';
const PLAN = 'plan';
const FULL_ACCESS = ':danger-full-access';

function profileIn({ activePermissionProfile }: JsonObject): string | undefined {
  return asString(asObject(activePermissionProfile).id);
}

function profileName(id: string): string {
  if (id === ':read-only') return t('Read only');
  if (id === ':workspace') return t('Edit this folder');
  return id === FULL_ACCESS ? t('Full access, no sandbox') : id;
}

export interface Catalog {
  models: JsonObject[];
  profiles: JsonObject[];
}

/** One thread's model, effort and mode. A change holds from the next turn on. */
export class Settings {
  /** Codex tells it only with a reply. */
  contextWindow = 0;
  private readonly provider: string;
  private model: string;
  private effort: string | null;
  private profile: string;
  private isPlanning: boolean;

  /** `opened` is the answer that started or resumed the thread. */
  constructor(
    opened: JsonObject,
    private readonly catalog: Catalog,
    private readonly server: Server,
    private readonly threadId: string,
  ) {
    this.provider = asString(opened.modelProvider) ?? 'openai';
    this.model = asString(opened.model) ?? '';
    this.effort = asString(opened.reasoningEffort) ?? null;
    this.profile = profileIn(opened) ?? DEFAULT;
    this.isPlanning = asObject(opened.collaborationMode).mode === PLAN;
  }

  status(): Omit<RunStatus, 'isInTurn' | 'session'> {
    return {
      model: this.modelOf(this.model),
      thinkingLevel: this.effort ?? asString(this.entryOf(this.model)?.defaultReasoningEffort) ?? null,
      thinkingLevels: this.effortsOf(this.model),
      mode: this.isPlanning ? PLAN : this.profile,
      modeBeneath: this.isPlanning ? this.profile : undefined,
      modes: this.modes(),
    };
  }

  models(): Model[] {
    const listed = this.catalog.models.flatMap(({ model, hidden }) => (hidden ? [] : String(model)));
    return (listed.includes(this.model) ? listed : [this.model, ...listed]).map((id) => this.modelOf(id));
  }

  /** A thread keeps its own settings. What is no longer on offer leaves Codex's choice in place. */
  async restore({ session, model, thinkingLevel, mode, modeBeneath }: RunRequest): Promise<void> {
    const isNew = !session?.transcript;
    if (model && (!model.provider || (isNew && model.provider === this.provider && this.entryOf(model.id))))
      await this.setModel(model);
    if (model?.id === this.model && 'contextWindow' in model)
      this.contextWindow = Number(model.contextWindow);
    const profile = mode === PLAN ? modeBeneath : mode;
    // Codex names a profile for its default too. Full access may have been chosen in a terminal since.
    if (isNew || (profile === DEFAULT && this.profile !== FULL_ACCESS)) this.profile = DEFAULT;
    if (isNew) {
      const { thinkingLevel: level, thinkingLevels } = this.status();
      if (thinkingLevel && thinkingLevel !== level && thinkingLevels.includes(thinkingLevel))
        await this.setEffort(thinkingLevel);
      if (profile && profile !== DEFAULT && this.modes().some(({ id }) => id === profile))
        await this.setMode(profile);
    }
    // A fork has its source's profile, but does not plan.
    if (mode === PLAN && !this.isPlanning) await this.setMode(PLAN);
  }

  async setModel({ id }: ModelChoice): Promise<void> {
    const model = id.startsWith(`${this.provider}/`) ? id.slice(this.provider.length + 1) : id;
    if (id === this.model || model === this.model) return;
    const entry = this.entryOf(model);
    if (!entry) throw unknownModel('Codex', id);
    const fits = this.effort === null || this.effortsOf(model).includes(this.effort);
    const effort = fits ? this.effort : (asString(entry.defaultReasoningEffort) ?? null);
    await this.update({ model, effort });
    this.model = model;
    this.effort = effort;
    this.contextWindow = 0;
  }

  async setEffort(effort: string): Promise<void> {
    if (!this.effortsOf(this.model).includes(effort))
      throw new Refusal('This model has no thinking level called “{{level}}”.', { level: effort });
    await this.update({ effort });
    this.effort = effort;
  }

  /** Only ever as an update: a sandbox that is named when a thread starts makes Codex trust the folder. */
  async setMode(mode: string): Promise<void> {
    if (!this.modes().some(({ id }) => id === mode))
      throw new Refusal('Codex has no mode called “{{mode}}”.', { mode });
    const settings = { model: this.model, reasoning_effort: this.effort, developer_instructions: null };
    const isPlanning = mode === PLAN;
    const profile = isPlanning ? this.profile : mode;
    await this.update({
      ...(profile !== this.profile && (await this.permissionsOf(profile))),
      collaborationMode: { mode: isPlanning ? PLAN : DEFAULT, settings },
    });
    this.profile = profile;
    this.isPlanning = isPlanning;
  }

  async leavePlanning(): Promise<void> {
    if (this.isPlanning) await this.setMode(this.profile);
  }

  private update(settings: object): Promise<unknown> {
    return this.server.call('thread/settings/update', { threadId: this.threadId, ...settings });
  }

  private async permissionsOf(profile: string): Promise<object> {
    if (profile !== DEFAULT) return { permissions: profile };
    // A resumed thread has its last profile, so only a new one tells what the person's settings come to.
    const fresh = await this.server.call('thread/start', { ephemeral: true });
    await this.server.call('thread/unsubscribe', { threadId: asObject(fresh.thread).id });
    const own = profileIn(fresh);
    return own ? { permissions: own } : { sandboxPolicy: fresh.sandbox };
  }

  private modes(): Mode[] {
    const profiles = this.catalog.profiles.flatMap(({ id, allowed }) => (allowed ? String(id) : []));
    return [
      { id: DEFAULT, name: t('Default') },
      { id: PLAN, name: t('Plan') },
      ...profiles.map((id) => ({ id, name: profileName(id) })),
    ];
  }

  private entryOf(id: string): JsonObject | undefined {
    return this.catalog.models.find(({ model }) => model === id);
  }

  private effortsOf(id: string): string[] {
    return asObjects(this.entryOf(id)?.supportedReasoningEfforts).flatMap(
      ({ reasoningEffort }) => asString(reasoningEffort) ?? [],
    );
  }

  private modelOf(id: string): Model {
    const name = asString(this.entryOf(id)?.displayName) ?? id;
    return { provider: this.provider, id, name, contextWindow: id === this.model ? this.contextWindow : 0 };
  }
}
