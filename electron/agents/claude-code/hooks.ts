import { join } from 'node:path';
import { asObject, asObjects, type JsonObject } from '../../base/json.ts';
import { additionalContext, payloadReader, recallingNotes } from '../kit/hooks/payload.ts';
import { hookGroups, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import type {
  AgentHooks,
  CallDetails,
  CommandResult,
  ConfigEntry,
  HookDecisions,
  InstallScope,
} from '../kit/hooks/hooks.ts';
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

/** The hook waits for the person, who may be away for the weekend. */
const PERMISSION_TIMEOUT_SECONDS = 7 * 24 * 3600;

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

const decisions: HookDecisions = {
  // Each `claude` sets this afresh for its hooks, whereas its entry point and our Pickle's id may be inherited.
  // It is 0 under `-p`, and so in a session that we drive.
  hasPrompt: (env) => env.CLAUDE_CODE_SESSION_ATTENDED === '1',
  decide: async (payload, ask) => (await import('./terminal-decision.ts')).terminalDecision(payload, ask),
};

function hooksOf(scope: InstallScope, permissionTimeout?: number): ConfigEntry {
  const { project, places } = scope;
  const folder = project
    ? join(project, '.claude')
    : places.env.CLAUDE_CONFIG_DIR || join(places.home, '.claude');
  return hooksIn(join(folder, 'settings.json'), {
    ...hookGroups(scope, EVENTS, 'Bash'),
    ...hookGroups(scope, ['PermissionRequest'], 'Bash', permissionTimeout),
  });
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
  decisions,
  entries(scope) {
    const { project, places } = scope;
    const moved = places.env.CLAUDE_CONFIG_DIR;
    const servers = project ? join(project, '.mcp.json') : join(moved || places.home, '.claude.json');
    return [
      hooksOf(scope, PERMISSION_TIMEOUT_SECONDS),
      serverIn(servers, { type: 'stdio', ...mcpServer(scope) }),
    ];
  },
  switchedOffBy: ({ disableAllHooks }) => disableAllHooks === true && 'disableAllHooks',
  outdatedHooks: (scope) => hooksOf(scope),
};
