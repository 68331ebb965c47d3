import { type Phrase, phrase } from '../language.ts';
import { AGENT_NAMES } from './agents.ts';
import type { PickleSummary } from './pickle.ts';
import type { Status } from './session.ts';

export type PickleAction =
  | 'send'
  | 'compact'
  | 'rewind'
  | 'stop'
  | 'retry'
  | 'sync'
  | 'resumeCommand'
  | 'duplicate'
  | 'duplicateElsewhere'
  | 'configure'
  | 'relocate'
  | 'archive'
  | 'restore'
  | 'delete'
  | 'pin'
  | 'open'
  | 'report'
  | 'switch'
  | 'handoff';

type Facts = Pick<
  PickleSummary,
  'status' | 'archived' | 'file' | 'elsewhere' | 'driven' | 'role' | 'agent' | 'capabilities' | 'earlier'
>;

export function isBusy(status: Status): boolean {
  return status === 'running' || status === 'waiting' || status === 'compacting';
}

const NEED_FILE: readonly PickleAction[] = [
  'compact',
  'rewind',
  'sync',
  'resumeCommand',
  'duplicate',
  'duplicateElsewhere',
];
const NEED_A_RUN: readonly PickleAction[] = [
  'compact',
  'rewind',
  'stop',
  'retry',
  'sync',
  'duplicate',
  'duplicateElsewhere',
  'configure',
  'report',
];
const WRITE_TO_FILE: readonly PickleAction[] = [
  'compact',
  'rewind',
  'stop',
  'retry',
  'configure',
  'relocate',
];
const NOT_FOR_PICKY: readonly PickleAction[] = ['archive', 'pin', 'report', 'switch', 'relocate'];

/** Why an action is unavailable, or null. Both menus, the keyboard and the core all ask here. */
export function obstacleTo(action: PickleAction, pickle: Facts): Phrase | null {
  if (action === 'restore' || action === 'delete')
    return pickle.archived ? null : phrase('This Pickle is not archived.');
  if (pickle.archived && action !== 'resumeCommand')
    return phrase('This Pickle is archived. Restore it first.');
  if (pickle.role === 'main' && NOT_FOR_PICKY.includes(action))
    return phrase('That does not apply to Picky.');
  const agent = AGENT_NAMES[pickle.agent];
  if (!pickle.capabilities && (action === 'send' || action === 'pin' || action === 'relocate'))
    return phrase('This {{agent}} session cannot be sent to from here. Hand it off to continue it.', {
      agent,
    });
  if (!pickle.driven && NEED_A_RUN.includes(action))
    return phrase('This session is only watched: another program runs it.');
  // An earlier agent's part of the conversation can be rewound and handed off.
  const reachesBack =
    pickle.earlier.length > 0 && ['rewind', 'handoff', 'duplicateElsewhere'].includes(action);
  if (
    !reachesBack &&
    (action === 'compact' || action === 'rewind' || action === 'duplicate') &&
    !pickle.capabilities?.[action]
  )
    return phrase('{{agent}} does not offer that to other programs.', { agent });
  // The handoff of a watched session falls back on its checkpoints.
  if (!reachesBack && action === 'handoff' && pickle.driven && pickle.file === null)
    return phrase('There is no session file yet. Send a message first.');
  if (!reachesBack && NEED_FILE.includes(action) && pickle.file === null)
    return phrase('There is no session file yet. Send a message first.');
  if (WRITE_TO_FILE.includes(action) && pickle.elsewhere)
    return phrase('Another program is running this session.');
  if (action === 'compact' && pickle.status === 'compacting')
    return phrase('This Pickle is already compacting.');
  if ((action === 'compact' || action === 'retry' || action === 'switch') && isBusy(pickle.status))
    return phrase('This Pickle is still running.');
  if (action === 'stop' && !isBusy(pickle.status)) return phrase('This Pickle is not running.');
  return null;
}

export function can(action: PickleAction, pickle: Facts): boolean {
  return obstacleTo(action, pickle) === null;
}
