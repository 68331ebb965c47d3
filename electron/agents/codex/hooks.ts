import { join } from 'node:path';
import { asNumber, asObject, asString, type JsonObject } from '../../base/json.ts';
import { additionalContext, payloadReader, recallingNotes } from '../kit/hooks/payload.ts';
import { hookGroups, hooksIn, mcpServer } from '../kit/hooks/config-entries.ts';
import {
  type AgentHooks,
  type CallDetails,
  OUR_NAME,
  type ConfigEntry,
  type InstallScope,
} from '../kit/hooks/hooks.ts';
import { codexFolder } from './folder.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PreCompact',
  'Stop',
  'Interrupt',
  'SessionEnd',
];

/** Codex allows no more, and warns at every start about a longer one. */
export const INTERRUPT_TIMEOUT_SECONDS = 3;

function folderOf({ project, places }: InstallScope): string {
  return project ? join(project, '.codex') : codexFolder(places);
}

function hooksOf(scope: InstallScope, interruptTimeout?: number): ConfigEntry {
  return hooksIn(join(folderOf(scope), 'hooks.json'), {
    ...hookGroups(scope, EVENTS, 'Bash'),
    ...hookGroups(scope, ['Interrupt'], 'Bash', interruptTimeout),
  });
}

/** -1 stands for a command that was cut short. */
function detailsIn({ payload }: JsonObject, callId: string): CallDetails | undefined {
  const { type, id, status, exit_code: code } = asObject(asObject(payload).item);
  if (type !== 'CommandExecution' || id !== callId) return undefined;
  return { exitCode: code === -1 ? undefined : asNumber(code), refused: status === 'declined' };
}

export const hooks: AgentHooks = {
  // The exit code is only in the rollout.
  read: recallingNotes(
    payloadReader(['Bash'], (response) => ({ status: 'ended', output: asString(response) ?? '' })),
  ),
  detailsIn,
  inject: additionalContext,
  entries(scope) {
    return [
      hooksOf(scope, INTERRUPT_TIMEOUT_SECONDS),
      {
        part: 'mcp',
        file: join(folderOf(scope), 'config.toml'),
        kind: 'toml-table',
        path: ['mcp_servers', OUR_NAME],
        value: mcpServer(scope),
      },
    ];
  },
  outdatedHooks: (scope) => hooksOf(scope),
};
