import { join } from 'node:path';
import { asString, type JsonObject } from '../../base/json.ts';
import { editorUserFolder } from '../kit/files/editors.ts';
import { additionalContext, exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, hooksIn, mcpServer, serverIn } from '../kit/hooks/pieces.ts';
import { type AgentHooks, type CommandResult, OUR_NAME } from '../kit/hooks/hooks.ts';

const SHELL_TOOLS = ['run_in_terminal', 'runTerminalCommand'];
const EVENTS = ['SessionStart', 'PreToolUse', 'PostToolUse', 'Stop'];

/** Copilot CLI reads the same hook files. It sends no call ids, and names no transcript but its own. */
export function isFromVsCode(payload: JsonObject): boolean {
  return (
    'hookEventName' in payload ||
    'tool_use_id' in payload ||
    SHELL_TOOLS.includes(field(payload, 'tool_name') ?? '') ||
    ('transcript_path' in payload && !field(payload, 'transcript_path')?.endsWith('events.jsonl'))
  );
}

function resultOf(response: unknown): CommandResult {
  const output = asString(response) ?? '';
  return exited(exitCodeIn(output, /exited with code (\d+)/g), output);
}

export const vsCodeHooks: AgentHooks = {
  read: payloadReader(SHELL_TOOLS, resultOf),
  inject: additionalContext,
  pieces(site) {
    const { project, places } = site;
    const hooks = project ? join(project, '.github', 'hooks') : join(places.home, '.copilot', 'hooks');
    const settings = project ? join(project, '.vscode') : editorUserFolder('Code', places);
    const entries = byEvent(EVENTS, () => ({ type: 'command', command: site.hook() }));
    const server = { type: 'stdio', ...mcpServer(site), cwd: '${workspaceFolder}' };
    return [
      hooksIn(join(hooks, `${OUR_NAME}-vscode.json`), entries, { version: 1 }),
      serverIn(join(settings, 'mcp.json'), server, 'servers'),
    ];
  },
};
