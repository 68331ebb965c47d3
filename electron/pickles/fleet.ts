import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { PiLog } from '../agents/pi/read/log.ts';
import type { SessionSummary } from '../api/model/catalog.ts';
import { causeOf, Refusal, t } from '../api/language.ts';
import { PICKY } from '../api/settings/routing.ts';
import { sessionId } from '../agents/kit/describe.ts';
import { JsonlTail } from '../agents/kit/files/jsonl-tail.ts';
import { newRecord, type PickleRecord } from '../store/pickles.ts';
import type { Docked } from './docked.ts';
import { matchOne } from './ids.ts';
import { Pickle } from './pickle.ts';
import { preparePickyWorkspace } from './picky.ts';
import { isFolder } from './problems.ts';
import { copySession } from './session-file.ts';
import type { Surroundings } from './surroundings.ts';
import { WatchedPickle } from './watched.ts';

type NewPickle = Pick<PickleRecord, 'nativeId' | 'cwd'> & Partial<PickleRecord>;

export function requireFolder(cwd: string): string {
  if (!isAbsolute(cwd) || !isFolder(cwd)) throw new Refusal('{{cwd}} is not a folder.', { cwd });
  return resolve(cwd);
}

const viewOf = (member: Pickle | WatchedPickle): Docked => (member instanceof Pickle ? member.state : member);

/** The one owner of the list of Pickles, driven and watched. */
export class Fleet {
  private readonly members = new Map<string, Pickle | WatchedPickle>();

  constructor(
    private readonly around: Surroundings,
    private readonly dataFolder: string,
  ) {
    for (const record of around.store.pickles.all()) {
      this.members.set(
        record.id,
        record.driven ? new Pickle(record, around) : new WatchedPickle(record, around),
      );
    }
  }

  /** The driven ones. */
  all(): Pickle[] {
    return [...this.members.values()].filter((member) => member instanceof Pickle);
  }

  watched(): WatchedPickle[] {
    return [...this.members.values()].filter((member) => member instanceof WatchedPickle);
  }

  views(): Docked[] {
    return [...this.members.values()].map(viewOf);
  }

  view(id: string): Docked | undefined {
    const member = this.members.get(id);
    return member && viewOf(member);
  }

  viewOfSession({ agent, nativeId }: Pick<SessionSummary, 'agent' | 'nativeId'>): Docked | undefined {
    return this.views().find(({ record }) => record.agent === agent && record.nativeId === nativeId);
  }

  /** By our id, the agent's, or a unique prefix of either. */
  match(id: string): Docked | undefined {
    return id === PICKY
      ? this.picky().state
      : (this.view(id) ?? matchOne(id, this.views(), ({ record }) => record));
  }

  findView(id: string): Docked {
    const view = this.match(id);
    if (!view) throw new Refusal('No Pickle has the id {{id}}.', { id });
    return view;
  }

  /** A driven Pickle. */
  find(id: string): Pickle {
    const member = this.members.get(this.findView(id).record.id);
    if (member instanceof Pickle) return member;
    throw new Refusal('This session is only watched: another program runs it.');
  }

  /** As `find`, for sending: a watched Pi session becomes a driven one. */
  drive(id: string): Pickle {
    const view = this.findView(id);
    if (view instanceof WatchedPickle) {
      view.require('send');
      view.commit({ driven: true, lastSeen: view.glance(), file: view.summary().file, reported: null });
      const pickle = new Pickle(view.record, this.around, view);
      this.members.set(view.record.id, pickle);
      // The catalog saw its process go, which a fresh look at the file cannot.
      if (view.session?.status === 'interrupted') pickle.takeOver().catch(console.error);
    }
    return this.find(view.record.id);
  }

  /** Made on first use. */
  picky(): Pickle {
    const cwd = preparePickyWorkspace(this.dataFolder);
    return (
      this.all().find(({ state }) => state.record.role === 'main') ??
      this.create(cwd, { role: 'main', title: 'Picky', notify: false })
    );
  }

  create(cwd: string, more: Partial<PickleRecord> = {}): Pickle {
    return this.addDriven({ nativeId: randomUUID(), cwd: requireFolder(cwd), ...more });
  }

  watch(session: SessionSummary): WatchedPickle {
    const { agent, nativeId, cwd, file } = session;
    const record = this.recordFor({
      agent,
      nativeId,
      cwd: cwd ?? '',
      file,
      driven: false,
      written: true,
      ownsFile: false,
    });
    this.around.store.remember(() => this.around.store.pickles.save(record));
    const watched = new WatchedPickle(record, this.around);
    this.members.set(record.id, watched);
    watched.see(session);
    return watched;
  }

  /** Drives a session that Pi wrote elsewhere, in the place that it has or had in the dock, if any. */
  async adopt(file: string): Promise<Pickle> {
    const { header } = await new JsonlTail(file, () => new PiLog()).read().catch((error: unknown) => {
      throw new Refusal('{{file}} cannot be read: {{cause}}', { file, cause: causeOf(error) });
    });
    if (!header?.cwd) throw new Refusal('{{file}} is not a Pi session.', { file });
    const known = this.viewOfSession({ agent: 'pi', nativeId: header.id });
    if (!known)
      return this.addDriven({
        nativeId: header.id,
        cwd: header.cwd,
        file: resolve(file),
        written: true,
        ownsFile: false,
      });
    if (!existsSync(known.record.file ?? '')) known.commit({ file });
    if (known.record.archived) await this.restore(known);
    return this.drive(known.record.id);
  }

  async duplicate(source: Pickle): Promise<Pickle> {
    source.state.require('duplicate');
    const { cwd, file, title, notify, position } = source.state.summary();
    const copied = await copySession(file ?? '', cwd);
    const { model, thinkingLevel, thinkingLevels } = source.state.record;
    const copy = this.addDriven({
      ...copied,
      cwd,
      notify,
      model,
      thinkingLevel,
      thinkingLevels,
      written: true,
      title: t('{{title}} (copy)', { title }),
      position: position + 0.5,
    });
    source.state.annotations.copyEstimatesTo(copy.state.annotations);
    this.reorder([]);
    // Nobody is running the copy of an open turn.
    await copy.takeOver();
    return copy;
  }

  /** Input is refused from this call on; a running turn has stopped when it resolves. */
  async archive(view: Docked): Promise<void> {
    view.require('archive');
    view.commit({ archived: true, unread: false, resumeAt: null });
    if (view.record.driven) await this.find(view.record.id).retire();
  }

  async restore(view: Docked): Promise<void> {
    view.require('restore');
    // A watched one would otherwise leave again at once.
    view.commit({ archived: false, kept: !view.record.driven });
    if (view.record.driven) await this.find(view.record.id).revive();
  }

  /** The record goes last, so that a failure can be tried again. */
  async delete(
    view: Docked,
    trash: (file: string) => Promise<void>,
    forgetCopies: () => Promise<void>,
  ): Promise<void> {
    view.require('delete');
    const pickle = view.record.driven ? this.find(view.record.id) : undefined;
    // Lets a turn that is still stopping finish with the file.
    await pickle?.refresh().catch(() => undefined);
    view.require('delete');
    const { file, ownsFile } = view.record;
    if (ownsFile && file !== null && existsSync(file)) await trash(file);
    await this.around.files.forget(view.record.id, [...(pickle?.state.file.log.receipts ?? [])]);
    await forgetCopies();
    await pickle?.close();
    this.drop(view);
  }

  /** Forgets a Pickle, and leaves its file alone. */
  drop({ record: { id } }: Docked): void {
    this.around.store.remember(() => this.around.store.pickles.delete(id));
    this.members.delete(id);
    this.around.changed(id);
  }

  reorder(ids: readonly string[]): void {
    const inOrder = this.views().sort((a, b) => a.record.position - b.record.position);
    const named = ids.flatMap((id) => this.view(id) ?? []);
    [...new Set([...named, ...inOrder])].forEach((view, position) => view.remember({ position }));
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map((pickle) => pickle.close()));
  }

  private addDriven(fields: NewPickle): Pickle {
    const record = this.recordFor(fields);
    this.around.store.commit(() => this.around.store.pickles.save(record));
    const pickle = new Pickle(record, this.around);
    this.members.set(record.id, pickle);
    this.around.changed(record.id);
    return pickle;
  }

  private recordFor(fields: NewPickle): PickleRecord {
    const derived = sessionId(fields.agent ?? 'pi', fields.nativeId);
    return newRecord({
      // A Pickle that moved on to another session keeps its id.
      id: this.members.has(derived) ? sessionId('pi', randomUUID()) : derived,
      position: Math.max(-1, ...this.views().map(({ record }) => record.position)) + 1,
      notify: this.around.store.settings.all().notifyByDefault,
      ...fields,
    });
  }
}
