import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { causeOf, Refusal, t } from '../api/language.ts';
import { AGENT_NAMES, type AgentId, BUNDLED_AGENT } from '../api/model/agents.ts';
import { isBusy } from '../api/model/availability.ts';
import type { SessionSummary } from '../api/model/catalog.ts';
import { PICKY } from '../api/settings/routing.ts';
import { findRecord, newRecord, type PickleRecord, type Segment, sessionIdOf } from '../store/pickles.ts';
import { isSameSession } from '../store/segments.ts';
import { Pickle } from './pickle.ts';
import { preparePickyWorkspace } from './picky.ts';
import { readOnce } from './run/earlier-segments.ts';
import { isFolder } from './run/problems.ts';
import { newSegment } from './run/switching.ts';
import type { PickleServices } from './services.ts';
import { settingsIn } from './state/transition.ts';

type NewPickle = Pick<PickleRecord, 'segments' | 'cwd'> & Partial<PickleRecord>;
type SessionName = Pick<Segment, 'agent' | 'nativeId'>;

export function requireFolder(cwd: string): string {
  if (!isAbsolute(cwd) || !isFolder(cwd)) throw new Refusal('{{cwd}} is not a folder.', { cwd });
  return resolve(cwd);
}

/** The one owner of the list of Pickles. */
export class Fleet {
  private readonly pickles = new Map<string, Pickle>();

  constructor(
    private readonly services: PickleServices,
    private readonly dataFolder: string,
  ) {
    for (const record of services.store.pickles.all()) this.admit(record);
  }

  all(): Pickle[] {
    return [...this.pickles.values()];
  }

  /** By its own id, whole. */
  get(id: string): Pickle | undefined {
    return this.pickles.get(id);
  }

  ofSession(session: SessionName): Pickle | undefined {
    const all = this.all();
    const isIt = (segment: Segment): boolean => isSameSession(segment, session);
    return all.find(({ segment }) => isIt(segment)) ?? all.find(({ record }) => record.segments.some(isIt));
  }

  /** By any id that it goes by, or a unique prefix. */
  match(id: string): Pickle | undefined {
    if (id === PICKY) return this.picky();
    const records = (): PickleRecord[] => this.all().map(({ record }) => record);
    return this.get(id) ?? this.get(findRecord(records(), id)?.id ?? '');
  }

  find(id: string): Pickle {
    const pickle = this.match(id);
    if (!pickle) throw new Refusal('No Pickle has the id {{id}}.', { id });
    return pickle;
  }

  /** Made on first use. */
  picky(): Pickle {
    const cwd = preparePickyWorkspace(this.dataFolder);
    return (
      this.all().find(({ record }) => record.role === 'main') ??
      this.create(cwd, { role: 'main', title: 'Picky', notify: false })
    );
  }

  create(
    cwd: string,
    { agent = BUNDLED_AGENT, ...more }: Partial<PickleRecord> & { agent?: AgentId } = {},
  ): Pickle {
    return this.add({ segments: [newSegment(agent)], cwd: requireFolder(cwd), ...more });
  }

  /** Gives another program's session a place in the dock, if it has none. */
  watch(session: SessionSummary): Pickle {
    const known = this.ofSession(session);
    if (known) return known;
    const pickle = this.addForeign(session, false);
    pickle.sight({ session, gone: false });
    return pickle;
  }

  /** Drives a session that the bundled agent wrote elsewhere, in the place that it has or had in the dock, if any. */
  async adopt(path: string): Promise<Pickle> {
    const [agent, file] = [BUNDLED_AGENT, resolve(path)];
    const request = { agent, nativeId: '', file, cwd: null, driven: true, afresh: true };
    const read = await readOnce(this.services.sessions, request).catch((error: unknown) => {
      throw new Refusal('{{file}} cannot be read: {{cause}}', { file, cause: causeOf(error) });
    });
    if (!read?.transcript.cwd)
      throw new Refusal('{{file}} is not a {{agent}} session.', { file, agent: AGENT_NAMES[agent] });
    const { nativeId, cwd } = read.transcript;
    const known = this.ofSession({ agent, nativeId });
    if (!known) return this.addForeign({ agent, nativeId, cwd, file }, true);
    if (!existsSync(known.segment.file ?? '')) known.pointTo(file);
    if (known.record.archived) await known.restore();
    known.drive();
    return known;
  }

  /** With `segments`, the copy has those, and no session is copied. */
  async duplicate(source: Pickle, { segments, ...changes }: Partial<PickleRecord> = {}): Promise<Pickle> {
    if (!segments) source.require('duplicate');
    const { cwd, notify, position, movedFrom, movedAt } = source.record;
    const copy = this.add({
      ...{ cwd, notify, ...settingsIn(source.record) },
      // The agent may not have been told of the move yet.
      ...(movedAt && !changes.cwd && { movedFrom, movedAt }),
      segments: segments ?? (await source.copySegments(changes.cwd)),
      title: t('{{title}} (copy)', { title: source.summary().title }),
      position: position + 0.5,
      ...changes,
    });
    source.copyNotesTo(copy);
    await this.dropTwins();
    this.reorder([]);
    // Nobody is running the copy of an open turn.
    await copy.assumeNobodyElse();
    return copy;
  }

  /** An agent may write a copy some time before it tells us its id. Meanwhile it passes for another program's. */
  async dropTwins(): Promise<void> {
    const driven = this.all().flatMap(({ record, segment }) => (record.driven ? segment : []));
    const twins = this.all().filter(
      ({ record, segment }) => !record.driven && driven.some((own) => isSameSession(own, segment)),
    );
    await Promise.all(twins.map((twin) => this.remove(twin)));
  }

  /** For a Pickle that was added only for this step: if that is refused, it goes again. */
  async keepIf(pickle: Pickle, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      await this.remove(pickle);
      throw error;
    }
  }

  /** Forgets a Pickle, and leaves its files alone. */
  async remove(pickle: Pickle): Promise<void> {
    const { store, sessions } = this.services;
    const { id, record, status } = pickle;
    const closing = pickle.close();
    this.pickles.delete(id);
    // One that is at work elsewhere keeps its claim to a tile.
    if (record.driven || (record.archived && !isBusy(status))) this.services.onSessionsLeft(record.segments);
    store.writeIfPossible(() => store.pickles.delete(id));
    this.services.onChange(id);
    await closing;
    // A step that was still under way may have stored it again.
    if (this.pickles.has(id)) return;
    store.writeIfPossible(() => store.pickles.delete(id));
    await sessions.unfollow(id).catch(() => undefined);
  }

  reorder(ids: readonly string[]): void {
    const inOrder = this.all().sort((a, b) => a.record.position - b.record.position);
    const named = ids.flatMap((id) => this.get(id) ?? []);
    [...new Set([...named, ...inOrder])].forEach((pickle, position) => pickle.mark({ position }));
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map((pickle) => pickle.close()));
  }

  /** It keeps the id that lists already show for the session. */
  private addForeign(session: SessionName & Pick<SessionSummary, 'cwd' | 'file'>, driven: boolean): Pickle {
    const { agent, nativeId, cwd, file } = session;
    const id = sessionIdOf(session);
    const segments = [{ agent, nativeId, file, written: true, ownsFile: false }];
    return this.add({ ...(!this.pickles.has(id) && { id }), segments, cwd: cwd ?? '', driven });
  }

  private add(fields: NewPickle): Pickle {
    const { store } = this.services;
    const record = newRecord({
      id: randomBytes(6).toString('hex'),
      position: Math.max(-1, ...this.all().map(({ record: other }) => other.position)) + 1,
      notify: store.settings.all().notifyByDefault,
      ...fields,
    });
    if (record.driven) store.writeDurably(() => store.pickles.save(record));
    else store.writeIfPossible(() => store.pickles.save(record));
    return this.admit(record);
  }

  private admit(record: PickleRecord): Pickle {
    const pickle = new Pickle(record, this.services);
    this.pickles.set(record.id, pickle);
    pickle.start();
    return pickle;
  }
}
