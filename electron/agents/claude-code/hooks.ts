import { join } from 'node:path';
import { asObject, asObjects, type JsonObject } from '../../base/json.ts';
import { additionalContext, payloadReader, recallingNotes } from '../kit/hooks/payload.ts';
import { hookGroups, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import type { AgentHooks, CallDetails, CommandResult } from '../kit/hooks/hooks.ts';
import { vsCodeOrCopilot } from '../vscode/hooks.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'PreCompact',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SessionEnd',
];

/** A command that fails fires PostToolUseFailure instead. */
function resultOf(response: unknown): CommandResult {
  const { stdout, stderr, interrupted, backgroundTaskId } = asObject(response);
  const output = [stdout, stderr].filter((text) => typeof text === 'string' && text).join('\n');
  if (backgroundTaskId) return { status: 'detached', output };
  return interrupted === true
    ? { status: 'interrupted', output }
    : { status: 'succeeded', exitCode: 0, output };
}

/** Esc during a command is `user-rejected` too, but with no decision behind it. */
function detailsIn(
  { message, toolDenialKind, permissionDecision }: JsonObject,
  callId: string,
): CallDetails | undefined {
  if (!asObjects(asObject(message).content).some((block) => block.tool_use_id === callId)) return undefined;
  return {
    refused: toolDenialKind === 'permission-rule' || asObject(permissionDecision).decision === 'reject',
  };
}

export const hooks: AgentHooks = {
  callerOf(payload, env) {
    if ('cursor_version' in payload || env.CURSOR_VERSION) return 'cursor';
    // Claude Code sends no time.
    return 'timestamp' in payload ? vsCodeOrCopilot(payload) : 'claude-code';
  },
  read: recallingNotes(payloadReader(['Bash'], resultOf)),
  detailsIn,
  inject: additionalContext,
  entries(scope) {
    const { project, places } = scope;
    const moved = places.env.CLAUDE_CONFIG_DIR;
    const folder = project ? join(project, '.claude') : moved || join(places.home, '.claude');
    const servers = project ? join(project, '.mcp.json') : join(moved || places.home, '.claude.json');
    return [
      hooksIn(join(folder, 'settings.json'), hookGroups(scope, EVENTS, 'Bash')),
      serverIn(servers, { type: 'stdio', ...mcpServer(scope) }),
    ];
  },
};
