// The files' side of a driven Pickle's turns and rewinds.
import { mkdirSync } from 'node:fs';
import type { KeptFile, RestoreOutcome, RestorePreview, UndoOutcome } from '../../api/model/file-restore.ts';
import { causeOf, type Phrase, phrase } from '../../api/language.ts';
import type { ActionRow } from '../../api/model/session.ts';
import { alteredFiles } from '../../workspaces/snapshots/changes/explained.ts';
import { reachOf } from '../../workspaces/snapshots/changes/reach.ts';
import { noSnapshot, type RestorePoint } from '../../workspaces/snapshots/file-snapshots.ts';
import type { PastTurn } from '../../workspaces/snapshots/changes/unrecorded-turns.ts';
import type { PickleModel } from '../state/model.ts';
import { receiptsOf } from '../state/state.ts';
import { InterimSnapshots } from './interim-snapshots.ts';

const NAMED_PATHS = 5;
/** An agent that does not wait for us announces a call within this long of starting it. */
export const LATE_MS = 1000;
/** The note of a restore in format 1, which is all that ties one to its Pickle. */
const FORMER_RESTORE_NOTE = phrase('Files restored: {{changed}}. Left as they were: {{kept}}.');

function named(kept: readonly KeptFile[]): string {
  const paths = kept.slice(0, NAMED_PATHS).map(({ path }) => path);
  return [...paths, ...(kept.length > NAMED_PATHS ? ['…'] : [])].join(', ');
}

function restoreNote({ changes: { length: changed }, kept }: RestoreOutcome): Phrase {
  return kept.length > 0
    ? phrase('Files restored: {{changed}}. Left as they are: {{paths}}', { changed, paths: named(kept) })
    : phrase('Files restored: {{changed}}.', { changed });
}

function undoNote({ kept, savedEdits }: UndoOutcome): Phrase {
  if (kept.length > 0) {
    return phrase(
      'These files could not be put back: {{paths}}. Their copies are saved; undo again once nothing is in their way.',
      { paths: named(kept) },
    );
  }
  return savedEdits
    ? phrase('The file restore was undone. That replaced later edits; undo once more to get them back.')
    : phrase('The file restore was undone.');
}

export class FileRewind {
  private hasWarned = false;
  /** The work tree of this turn, even if the agent deletes it. Null when nothing is being saved. */
  private root: string | null | undefined;
  /** Of this turn's edits that did not wait for us. */
  private diffs = '';
  private snapshot: Promise<void> = Promise.resolve();
  private readonly calls = new Map<string, Promise<(() => Promise<void>) | undefined>>();
  /** The calls under way that would claim what the person saves meanwhile. */
  private readonly claiming = new Map<string, ActionRow>();
  /** The calls that wait for the person. The first of a call's questions to close may set it going. */
  private readonly heldUp = new Map<string, { call: ActionRow; questionIds: Set<string> }>();
  private readonly interim: InterimSnapshots;

  constructor(private readonly model: PickleModel) {
    this.interim = new InterimSnapshots(model);
  }

  warm(): void {
    const { files } = this.model.services;
    const root = files.rootOf(this.model.state.record.cwd);
    if (root) files.warm(root);
  }

  folderMoved(): void {
    const { files } = this.model.services;
    const root = files.rootOf(this.model.state.record.cwd);
    if (root) files.follow(root);
    this.root = undefined;
  }

  /** Resolves once the files are read. If that fails, the turn goes ahead and the person is told once. */
  async snapshotBefore(itemId: string): Promise<void> {
    const { files } = this.model.services;
    const { record } = this.model.state;
    this.root = files.rootOf(record.cwd);
    this.diffs = '';
    const read: PromiseWithResolvers<void> = Promise.withResolvers();
    const turn = { key: itemId, owner: record.id };
    if (this.root) this.snapshot = this.orWarn(files.take(this.root, turn, read.resolve));
    await Promise.race([read.promise, this.snapshot]);
  }

  turnStarted(): void {
    if (this.root && !this.model.runner.holdsTools) this.interim.start(this.root);
  }

  /** A tool that is held may run when this resolves. */
  async callBegins(call: ActionRow, isHeld: boolean = true): Promise<void> {
    const { files } = this.model.services;
    const { record } = this.model.state;
    const root = this.root === undefined ? files.rootOf(record.cwd) : this.root;
    const reach = reachOf(call);
    if (!root || !reach) return;
    // An edit that did not wait for us claims only the lines of its diffs.
    if (!isHeld && call.diff) this.diffs += `${call.diff}\n`;
    else this.claiming.set(call.id, call);
    const late = !isHeld && {
      since: Date.now() - LATE_MS,
      diffs: call.diff && this.diffs,
      alters: alteredFiles(call, record.cwd),
    };
    const claimant = { owner: record.id, reach, ...late };
    const earlier = Promise.all([this.snapshot, this.calls.get(call.id)]);
    const begun = this.orWarn(earlier.then(() => files.record(root, claimant)));
    this.calls.set(call.id, begun);
    await begun;
  }

  async callEnded(callId: string): Promise<void> {
    this.claiming.delete(callId);
    this.heldUp.delete(callId);
    const begun = this.calls.get(callId);
    if (!begun) return;
    const ended = begun.then((end) => end && this.orWarn(end())).then(() => undefined);
    this.calls.set(callId, ended);
    await ended;
    if (this.calls.get(callId) === ended) this.calls.delete(callId);
  }

  /** Closes the call that waits, so that what the person edits while they think is not taken for the agent's. */
  callWaits(callId: string, questionId: string): void {
    const call = this.claiming.get(callId);
    if (call) {
      void this.callEnded(callId);
      this.heldUp.set(callId, { call, questionIds: new Set() });
    }
    this.heldUp.get(callId)?.questionIds.add(questionId);
  }

  /** Opens its calls again. Unless each `isHeld`, it may be running already. */
  async questionClosed(questionId: string, isHeld: boolean): Promise<void> {
    const freed = [...this.heldUp.values()].filter(({ questionIds }) => questionIds.has(questionId));
    await Promise.all(freed.map(({ call }) => this.callGoesOn(call.id, isHeld)));
  }

  /** Does nothing to a call that is not waiting. */
  async callGoesOn(callId: string, isHeld: boolean): Promise<void> {
    const waiting = this.heldUp.get(callId);
    this.heldUp.delete(callId);
    if (waiting) await this.callBegins(waiting.call, isHeld);
  }

  async allCallsEnded(): Promise<void> {
    await this.snapshot;
    this.heldUp.clear();
    await Promise.all([...this.calls.keys()].map((callId) => this.callEnded(callId)));
  }

  rest(): Promise<void> {
    this.interim.stop();
    return this.allCallsEnded();
  }

  /** Null when no snapshot was taken before that message. */
  async preview(messageId: string): Promise<RestorePreview | null> {
    const point = await this.pointBefore(messageId);
    return point && this.model.services.files.preview(point);
  }

  /** Refuses at once, before anything is stopped or rewound. Resolves to the restore itself. */
  async prepare(messageId: string): Promise<() => Promise<RestoreOutcome>> {
    const { model } = this;
    const point = await this.pointBefore(messageId);
    if (!point) throw noSnapshot();
    return async () => {
      const hadUndo = model.state.record.filesRestored;
      // First, so that Undo is offered even if the restore is cut short.
      model.applyDurably({ type: 'configured', preferences: { filesRestored: true } });
      await this.allCallsEnded();
      const outcome = await model.services.files.restore(point);
      model.note('system', restoreNote(outcome));
      model.apply({
        type: 'configured',
        preferences: { filesRestored: hadUndo || outcome.changes.length > 0 },
      });
      return outcome;
    };
  }

  /** The agent may have deleted it, and cannot start without. Returns whether it was gone. */
  remakeFolder(): boolean {
    return mkdirSync(this.model.state.record.cwd, { recursive: true }) !== undefined;
  }

  async undo(): Promise<UndoOutcome> {
    const { model } = this;
    const { id, cwd } = model.state.record;
    const outcome = await model.services.files.undo(
      id,
      model.annotations.has(FORMER_RESTORE_NOTE) ? cwd : undefined,
    );
    model.note('system', undoNote(outcome));
    model.apply({
      type: 'configured',
      preferences: { filesRestored: outcome.savedEdits || outcome.kept.length > 0 },
    });
    return outcome;
  }

  private async orWarn<Result>(saving: Promise<Result>): Promise<Result | undefined> {
    try {
      return await saving;
    } catch (error) {
      this.root = null;
      this.interim.stop();
      if (!this.hasWarned)
        this.model.note(
          'system',
          phrase('The files were not saved for a rewind: {{cause}}', { cause: causeOf(error) }),
        );
      this.hasWarned = true;
      return undefined;
    }
  }

  private async pointBefore(messageId: string): Promise<RestorePoint | null> {
    await this.snapshot;
    const { record, rows } = this.model.state;
    const keys = new Map(Object.entries(receiptsOf(this.model.state)).map(([key, rowId]) => [rowId, key]));
    const key = keys.get(messageId);
    const root = key && (await this.model.services.files.rootWith(key, record.cwd));
    if (!key || !root) return null;
    const turns: PastTurn[] = [];
    for (const row of rows.slice(rows.findIndex(({ id }) => id === messageId))) {
      if (keys.has(row.id)) turns.push({ key: keys.get(row.id) ?? '', endedAt: 0, reaches: [] });
      const turn = turns.at(-1);
      const reach = row.kind === 'action' && reachOf(row);
      if (turn) turn.endedAt = row.at ?? turn.endedAt;
      if (reach) turn?.reaches.push(reach);
    }
    return { root, key, owner: record.id, turns };
  }
}
