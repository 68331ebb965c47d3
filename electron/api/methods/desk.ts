// What a window can ask of the app around it. The CLI has none of these.
import * as z from 'zod';
import { installMethods } from './install.ts';
import type { Phrase } from '../language.ts';
import { AGENT_IDS } from '../model/agents.ts';
import type { HostEvent } from './host.ts';
import type { ShortcutAction } from '../settings/shortcuts.ts';
import { command, type Reply, returning } from './table.ts';

export const DRAG_HANDLES = ['move', 'n', 's', 'e', 'w', 'ne', 'nw', 'se', 'sw'] as const;
export type DragHandle = (typeof DRAG_HANDLES)[number];

export const HUB_PAGES = ['home', 'sessions', 'usage', 'checkpoints', 'worktrees', 'settings'] as const;
export type HubPage = (typeof HUB_PAGES)[number];

export type Page =
  | 'dock'
  | 'preview'
  | 'toast'
  | 'card'
  | 'hub'
  | 'report'
  | 'handoff'
  | 'changes'
  | 'quick'
  | 'sketch'
  | 'overview';

export interface Toast {
  words: Phrase;
  /** Its button: Undo of the last archiving, or Open for the next that needs the person. */
  offer?: 'undo' | 'next';
  /** Makes `words` a reply in Markdown: who gave it, and the card with the rest. */
  reply?: { title: string; id: string };
}

export type OverviewView =
  /** `commands` are the labels of what `runCommand` can do. */
  | { kind: 'list'; commands: string[] }
  /** Asks for the name of a group for those Pickles. */
  | { kind: 'naming'; ids: string[]; name: string };

export const PERMISSIONS = ['keys', 'microphone', 'screen', 'notifications'] as const;
export type Permission = (typeof PERMISSIONS)[number];

export interface InputReport {
  /** The cause and the cure for each kind of input that cannot work. */
  obstacles: Record<Permission, Phrase | null>;
  /** Actions whose ordinary shortcut another program holds. */
  taken: ShortcutAction[];
  hasSpeechKey: boolean;
}

export type QuickEvent =
  { type: 'quickOpen' } | { type: 'quickListen' } | { type: 'quickImage'; imageId: string };

export type DeskEvent =
  /** `fresh`: Quick Input was hidden until now. */
  | (QuickEvent & { fresh: boolean })
  /** To the card that was loaded ahead of need. */
  | { type: 'becomeCard'; id: string }
  | { type: 'quickHeard'; outcome: 'send' | 'keep' | 'discard' }
  /** `drawn` is the image that takes its place, or null when the window was closed without one. */
  | { type: 'sketched'; imageId: string; drawn: string | null }
  | { type: 'preview'; id: string | undefined }
  | { type: 'toast'; toast: Toast }
  | { type: 'overview'; view: OverviewView | null }
  | { type: 'changesTurn'; turn: number }
  | { type: 'hubPage'; page: HubPage }
  | { type: 'quitting' };

const nothing = z.object({});
const pickle = z.object({ id: z.string() });
/** Within the asking window. */
const point = z.object({ x: z.number(), y: z.number() });

export const deskMethods = {
  ...installMethods,
  /** The window has drawn itself and listens for events. */
  ready: command(nothing),
  /** The page can take typing, and gets what was typed while it loaded. */
  takeKeys: command(nothing),
  /** The answer to `quitting`: the window holds no input that is not stored. */
  saved: command(nothing),
  closeWindow: command(nothing),
  startDrag: command(point.extend({ handle: z.enum(DRAG_HANDLES) })),
  drag: command(z.object({ last: z.boolean() })),
  /** Takes the dock's length with every tile in view, and returns the most that it can have. */
  dockLength: returning<number>()(z.object({ length: z.number().positive() })),
  toggleCard: command(pickle.extend({ at: point.optional() })),
  showPreview: command(pickle.extend({ at: point })),
  /** The pointer has left a tile. */
  hidePreview: command(nothing),
  /** The height of a preview that holds a question, which the pointer can then enter; null for any other. */
  previewHeight: command(z.object({ height: z.number().positive().nullable() })),
  pointerInPreview: command(z.object({ inside: z.boolean() })),
  tileMenu: command(pickle),
  groupMenu: command(z.object({ key: z.string() })),
  newMenu: command(nothing),
  appMenu: command(nothing),
  toggleOverview: command(nothing),
  runCommand: command(z.object({ index: z.int().min(0) })),
  attendNext: command(nothing),
  archiveFinished: command(nothing),
  undoArchive: command(nothing),
  chooseFolder: returning<string | null>()(nothing),
  openHub: command(z.object({ page: z.enum(HUB_PAGES) })),
  openReport: command(pickle.extend({ rowId: z.string() })),
  openChanges: command(pickle.extend({ turn: z.int().min(1).optional() })),
  /** The person is about to open it. */
  expectChanges: command(pickle),
  openHandoff: command(pickle.extend({ target: z.string().optional() })),
  openLink: command(z.object({ url: z.string() })),
  copy: command(z.object({ text: z.string() })),
  logInInTerminal: command(z.object({ agent: z.enum(AGENT_IDS) })),
  resumeInTerminal: command(pickle),
  focusWindow: command(nothing),
  toastHeight: command(z.object({ height: z.number().positive() })),

  quickHeight: command(z.object({ height: z.number().positive() })),
  quickSent: command(pickle.extend({ staysOpen: z.boolean().optional() })),
  /** Returns the id of a stored image. */
  captureScreen: returning<string>()(nothing),
  /** Answered by the event `sketched`. */
  sketch: command(z.object({ imageId: z.string() })),
  finishSketch: command(z.object({ imageId: z.string() })),
  inputReport: returning<InputReport>()(nothing),
  suspendShortcuts: command(z.object({ suspended: z.boolean() })),
  openSystemSettings: command(z.object({ permission: z.enum(PERMISSIONS) })),
  saveSpeechKey: command(z.object({ key: z.string().max(4000) })),
  editPickyInstructions: command(nothing),
};
export type DeskMethods = typeof deskMethods;

/** What the preload script gives a page. */
export interface Bridge {
  call(table: 'host' | 'desk', name: string, input: unknown, signal?: AbortSignal): Promise<Reply>;
  listen(listener: (event: HostEvent | DeskEvent) => void): void;
  pathOf(file: File): string;
}
