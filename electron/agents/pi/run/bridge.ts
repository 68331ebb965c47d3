// What the host and our Pi extension say to each other.

/** The extension's one command. Its argument is an `Operation` as JSON. */
export const BRIDGE_COMMAND = 'pickle-hud';
/** The status key under which the extension reports that project trust is undecided. */
export const TRUST_STATUS = 'pickle-hud.trust';
/** The status key under which the extension says, as a `HeldTool` in JSON, that a tool waits for `proceed`. */
export const TOOL_STATUS = 'pickle-hud.tool';
/** Set on `globalThis` in a Pi that the person runs in a terminal. */
export const IN_TERMINAL = Symbol.for('pickle-hud.terminal');
/** Pi finishes a token refresh, of up to 15 s, before it leaves. Killed sooner, it loses the login. */
export const EXIT_GRACE_MS = 20_000;
/** `main` in Picky's environment. */
export const ROLE_VARIABLE = 'PICKLE_HUD_ROLE';

export interface HeldTool {
  ticket: number;
  callId: string;
  /** Absent when it has ended. */
  call?: { name: string; arguments: { path?: unknown; command?: unknown } };
}

export type BridgeOperation =
  /** The next prompt is this queue item. */
  | { op: 'expect'; id: string; typed: string; automatic: boolean }
  /** The next shell command is this queue item. */
  | { op: 'shell'; id: string }
  | { op: 'rewind' | 'switch'; target: string }
  | { op: 'proceed'; ticket: number }
  /** Gives entries, in memory, the parents that our reader gave them. */
  | { op: 'relink'; parents: Record<string, string>; leaf: string }
  | { op: 'standing'; note: string }
  | { op: 'retry' }
  | { op: 'trust'; trusted: boolean };
