// What our Pi extension leaves in a session file. These are stored formats: never rename them.

/** A field on a user message, written in the same line so that a message and its receipt cannot part. */
export const RECEIPT_FIELD = 'pickleHud';

export interface Receipt {
  /** The queue item that became this message. */
  id: string;
  /** What the person typed, where Pi expanded it. */
  typed?: string;
  /** Set when the app sent the message, not the person. */
  automatic?: boolean;
}

/** `{ id }` of the queue item that the next shell entry runs. */
export const SHELL_MARK = 'pickle-hud.shell';
/** `{ left }`, the leaf that a rewind left. Pi forgets a rewind that no entry follows. */
export const REWIND_MARK = 'pickle-hud.rewind';
/** Holds a branch's tip in place. */
export const BRANCH_MARK = 'pickle-hud.branch';
