// The host's one table of methods and events. Windows and the CLI both call it.
import * as z from 'zod';
import { AGENT_IDS, type AgentId } from '../model/agents.ts';
import type { Alternatives } from '../model/alternatives.ts';
import type { RestoreOutcome, RestorePreview, UndoOutcome } from '../model/file-restore.ts';
import { inputMethods } from './input.ts';
import type { Language } from '../language.ts';
import { IMAGE_TYPES, MAX_IMAGE_BYTES, MAX_IMAGES, MAX_MESSAGE_CHARS } from '../model/limits.ts';
import type {
  CardState,
  Model,
  PickleSummary,
  Question,
  QueueItem,
  RewindPoint,
  RowPage,
  SessionDetail,
  SlashCommand,
} from '../model/pickle.ts';
import type { EarlierBranch, Image, Row } from '../model/session.ts';
import { overviewMethods } from './overview.ts';
import { readingMethods } from './reading.ts';
import { sessionMethods } from './sessions.ts';
import { handoffMethods } from './handoff.ts';
import { checkpointMethods } from './checkpoints.ts';
import { changeMethods } from './changes.ts';
import { editorMethods } from './editor.ts';
import { taskMethods } from './tasks.ts';
import { terminalMethods } from './terminal.ts';
import { worktreeMethods } from './worktrees.ts';
import { type Settings, settingsSchema } from '../settings/settings.ts';
import { command, returning } from './table.ts';

/** Everything that every window mirrors, apart from the Pickles. */
export interface Shared {
  settings: Settings;
  language: Language;
  login: 'unknown' | 'missing' | 'ready';
  platform: string;
  home: string;
  dataFolder: string;
}

export interface Snapshot {
  /** The number of the last change that this includes. */
  seq: number;
  pickles: PickleSummary[];
  shared: Shared;
}

export type Change =
  | { type: 'pickle'; pickle: PickleSummary }
  | { type: 'removed'; id: string }
  | { type: 'shared'; shared: Shared };

export type HostEvent =
  | (Change & { seq: number })
  | { type: 'card'; card: CardState }
  /** Replaces every row from `from` on. With `reset`, earlier rows must be fetched again too. */
  | ({ type: 'rows'; reset: boolean } & RowPage);

const nothing = z.object({});
const pickle = z.object({ id: z.string().min(1) });
const messageText = z.string().max(MAX_MESSAGE_CHARS);
const title = z.string().max(200);
const agentId = z.enum(AGENT_IDS);
const modelName = z.string().min(1).max(200);
const toggle = z.boolean().optional();
const imageIds = z.array(z.string()).max(MAX_IMAGES);
const message = pickle.extend({ messageId: z.string().min(1) });
/** The words were kept unsent for that field, and are dropped there in the same transaction. */
const fromField = z.string().optional();
const queued = pickle.extend({ itemId: z.string() });

const onSession = returning<PickleSummary>();

/** For any Pickle, driven or watched. */
export const dockMethods = {
  /** Also subscribes the caller to changes. */
  snapshot: returning<Snapshot>()(nothing),
  hostInfo: returning<{ pid: number; windows: boolean; pickles: number }>()(nothing),
  updateSettings: command(settingsSchema.omit({ pinned: true, nextTarget: true }).partial()),
  open: command(z.object({ id: z.string().optional() })),
  loginCommand: returning<string>()(nothing),
  checkLogin: returning<Shared['login']>()(nothing),

  /** Gives any agent's session a lasting place in the dock. */
  keepSession: onSession(pickle),
  archive: onSession(pickle),
  restore: onSession(pickle),
  delete: command(pickle),
  reorder: command(z.object({ ids: z.array(z.string()) })),
  summary: onSession(pickle),
  show: returning<PickleSummary & SessionDetail>()(pickle),
  wait: onSession(pickle),

  /** Subscribes the caller to one Pickle's card and rows. */
  follow: command(pickle),
  rowsBefore: returning<RowPage>()(pickle.extend({ index: z.int().min(0) })),
  row: returning<Row>()(pickle.extend({ rowId: z.string() })),
  /** The person's messages that the model no longer sees word for word after that compaction, newest first. */
  compactedPrompts: returning<RewindPoint[]>()(pickle.extend({ rowId: z.string() })),
  markRead: command(pickle),
  configure: onSession(
    pickle.extend({ title: title.optional(), notify: toggle, report: toggle, kept: toggle }),
  ),
  saveDraft: command(pickle.extend({ text: z.string(), images: z.array(z.string()), seenInserts: z.int() })),
  addImage: returning<string>()(
    z.object({ mimeType: z.enum(IMAGE_TYPES), data: z.string().max(Math.ceil(MAX_IMAGE_BYTES / 3) * 4) }),
  ),
  image: returning<Image>()(z.object({ imageId: z.string() })),
  resumeCommand: returning<string>()(pickle),
};
export type DockMethods = typeof dockMethods;

/** For the Pickles that we drive. */
export const pickleMethods = {
  create: onSession(
    z.object({
      cwd: z.string(),
      text: messageText.optional(),
      title: title.optional(),
      report: z.boolean().default(false),
      agent: agentId.optional(),
      model: modelName.optional(),
    }),
  ),
  /** Starts a Pickle whose first message is a handoff brief of the session `id`. */
  continueInPickle: onSession(pickle.extend({ brief: messageText, agent: agentId.optional() })),
  openSessionFile: onSession(z.object({ file: z.string() })),
  /** With `carryOn`, the new agent takes up an unfinished turn at once. */
  switchAgent: onSession(pickle.extend({ agent: agentId, model: modelName.optional(), carryOn: toggle })),
  duplicate: onSession(pickle),

  send: onSession(
    pickle.extend({
      text: messageText,
      images: imageIds.default([]),
      mode: z.enum(['steer', 'followUp']).optional(),
      /** The message is the draft, which is emptied in the same transaction. */
      fromDraft: z.object({ seenInserts: z.int() }).optional(),
      fromField,
    }),
  ),
  queue: returning<{ queue: QueueItem[]; queuePaused: boolean }>()(pickle),
  editQueued: command(queued.extend({ text: messageText, fromField })),
  removeQueued: command(queued),
  clearQueue: command(pickle),
  pullBackQueue: command(pickle),
  resumeQueue: command(pickle),
  /** The person says that the other program is gone. */
  takeOver: command(pickle),

  stop: onSession(pickle),
  retry: command(pickle),
  /** Retries a turn that hit a limit at that time, in epoch milliseconds; null cancels. */
  resumeAt: command(pickle.extend({ at: z.number().nullable() })),
  compact: onSession(pickle.extend({ instructions: messageText.optional() })),
  answer: command(
    pickle.extend({
      questionId: z.string(),
      value: z.union([messageText, z.array(messageText), z.boolean(), z.null()]),
      reason: messageText.optional(),
      fromField,
    }),
  ),
  history: returning<{ points: RewindPoint[]; branches: EarlierBranch[] }>()(pickle),
  rewind: returning<PickleSummary & { files?: RestoreOutcome }>()(
    message.extend({ files: z.boolean().default(false) }),
  ),
  /** Null when there is no snapshot from before that message. */
  previewFiles: returning<RestorePreview | null>()(message),
  undoFiles: returning<PickleSummary & { files: UndoOutcome }>()(pickle),
  switchBranch: onSession(pickle.extend({ branchId: z.string().min(1) })),
  sync: onSession(pickle),
  relocate: onSession(pickle.extend({ cwd: z.string() })),

  /** Starts the agent ahead of need. */
  warm: command(pickle),
  models: returning<Model[]>()(pickle),
  setModel: command(pickle.extend({ provider: z.string(), modelId: z.string() })),
  setThinkingLevel: command(pickle.extend({ level: z.string() })),
  setMode: command(pickle.extend({ mode: z.string() })),
  trust: command(pickle.extend({ trusted: z.boolean() })),
  slashCommands: returning<SlashCommand[]>()(pickle),
  findFiles: returning<string[]>()(pickle.extend({ query: z.string().max(500) })),
};

export type PickleMethods = typeof pickleMethods;

/** For choosing among the agents, and for what they ask. */
export const agentMethods = {
  /** Those that are installed and that we can drive, the bundled one first. */
  drivableAgents: returning<AgentId[]>()(nothing),
  /** The line that logs in to it from a terminal. */
  agentLoginCommand: returning<string>()(z.object({ agent: agentId })),
  /** Those that wait for the person, oldest first. */
  questions: returning<Question[]>()(pickle),
  alternatives: returning<Alternatives>()(pickle),
  /** Takes up a turn that hit a limit, on one of its `alternatives`. */
  carryOn: command(
    pickle.extend({ agent: agentId, model: z.object({ provider: z.string(), id: modelName }).optional() }),
  ),
};
export type AgentMethods = typeof agentMethods;

export const methods = {
  ...dockMethods,
  ...pickleMethods,
  ...agentMethods,
  ...overviewMethods,
  ...inputMethods,
  ...readingMethods,
  ...sessionMethods,
  ...handoffMethods,
  ...checkpointMethods,
  ...changeMethods,
  ...editorMethods,
  ...taskMethods,
  ...worktreeMethods,
  ...terminalMethods,
};
export type Methods = typeof methods;
