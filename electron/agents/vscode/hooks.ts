import { join } from 'node:path';
import { asString, type JsonObject } from '../../base/json.ts';
import { editorUserFolder } from '../kit/files/editors.ts';
import { additionalContext, exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import { type AgentHooks, type CommandResult, OUR_NAME } from '../kit/hooks/hooks.ts';

const SHELL_TOOLS = ['run_in_terminal', 'runTerminalCommand'];
const EVENTS = ['SessionStart', 'PreToolUse', 'PostToolUse', 'Stop'];

/** Copilot CLI reads the same hook files. It sends no call ids, and names no transcript but its own. */
export function vsCodeOrCopilot(payload: JsonObject): 'vscode' | 'copilot' {
  const isVsCode =
    'hookEventName' in payload ||
    'tool_use_id' in payload ||
    SHELL_TOOLS.includes(field(payload, 'tool_name') ?? '') ||
    ('transcript_path' in payload && !field(payload, 'transcript_path')?.endsWith('events.jsonl'));
  return isVsCode ? 'vscode' : 'copilot';
}

function resultOf(response: unknown): CommandResult {
  const output = asString(response) ?? '';
  return exited(exitCodeIn(output, /exited with code (\d+)/g), output);
}

export const hooks: AgentHooks = {
  callerOf: vsCodeOrCopilot,
  read: payloadReader(SHELL_TOOLS, resultOf),
  inject: additionalContext,
  entries(scope) {
    const { project, places } = scope;
    const folder = project ? join(project, '.github', 'hooks') : join(places.home, '.copilot', 'hooks');
    const settings = project ? join(project, '.vscode') : editorUserFolder('Code', places);
    const entries = byEvent(EVENTS, () => ({ type: 'command', command: scope.hook() }));
    const server = { type: 'stdio', ...mcpServer(scope), cwd: '${workspaceFolder}' };
    return [
      hooksIn(join(folder, `${OUR_NAME}-vscode.json`), entries, { version: 1 }),
      serverIn(join(settings, 'mcp.json'), server, 'servers'),
    ];
  },
};
