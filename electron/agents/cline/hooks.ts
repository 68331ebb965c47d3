// The CLI and the editor extension run the same scripts, with payloads of their own.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asObjects, asString, type JsonObject } from '../../base/json.ts';
import { extensionFolders } from '../kit/files/editors.ts';
import { eventName, exitCodeIn, exited, field, firstOf } from '../kit/hooks/payload.ts';
import { mcpServer, OUR_FILE_MARK, serverIn } from '../kit/hooks/config-entries.ts';
import type {
  AgentHooks,
  CommandResult,
  HookEvent,
  ConfigEntry,
  ShellCall,
  InstallScope,
} from '../kit/hooks/hooks.ts';
import { commandsIn } from './commands.ts';

const EVENTS = [
  'TaskStart',
  'TaskResume',
  'PreToolUse',
  'PostToolUse',
  'PreCompact',
  'TaskComplete',
  'TaskCancel',
];
const CLI_EVENTS = [...EVENTS, 'TaskError', 'SessionShutdown'];
const EXIT_CODE = /(?:exited with code|exit code:?) (\d+)/gi;

function kindOf(name: string): HookEvent['kind'] {
  if (/^Task(Start|Resume)$/.test(name)) return 'start';
  if (/^(PreCompact|pre_compact)$/.test(name)) return 'compact';
  return /^(Task(Complete|Cancel)|agent_(end|error|abort)|session_shutdown)$/.test(name)
    ? 'stop'
    : 'activity';
}

function cliResult({ success, result, error }: JsonObject): CommandResult {
  const [output, cause] = [asString(result) ?? '', asString(error) ?? ''];
  if (output.startsWith('[Command is still running.')) return { status: 'detached', output };
  if (success !== false) return exited(success === true ? 0 : undefined, output);
  if (cause.includes('aborted')) return { status: 'interrupted', output };
  return { status: 'failed', exitCode: exitCodeIn(cause, EXIT_CODE), output: output || cause };
}

function cliCalls(payload: JsonObject): ShellCall[] {
  const { id, name, input, output } = asObject(payload.tool_call ?? payload.tool_result);
  if (name !== 'run_commands') return [];
  const results = asObjects(output);
  return commandsIn(input).flatMap((command, index) => {
    if (!command) return [];
    const call = { id: typeof id === 'string' ? `${id}:${index}` : undefined, command };
    return payload.tool_result ? { ...call, result: cliResult(results[index] ?? {}) } : call;
  });
}

function editorCalls(payload: JsonObject): ShellCall[] {
  const { toolName, parameters, result, success } = asObject(payload.preToolUse ?? payload.postToolUse);
  const command = asString(asObject(parameters).command);
  if (toolName !== 'execute_command' || !command) return [];
  if (!payload.postToolUse) return [{ command }];
  const output = asString(result) ?? '';
  const exitCode = exitCodeIn(output, EXIT_CODE);
  return [
    {
      command,
      result: success === false ? { status: 'failed', exitCode, output } : exited(exitCode, output),
    },
  ];
}

function scripts(folder: string, events: string[], scope: InstallScope): ConfigEntry[] {
  return events.map((event) => ({
    part: 'hooks',
    file: join(folder, event),
    kind: 'whole-file',
    text: `#!/bin/sh\n# ${OUR_FILE_MARK}.\n${scope.hook(event)}\n`,
    executable: true,
  }));
}

function globalEntries(scope: InstallScope): ConfigEntry[] {
  const { places } = scope;
  const cli = places.env.CLINE_DIR || join(places.home, '.cline');
  const editors = extensionFolders('saoudrizwan.claude-dev', places).filter((folder) => existsSync(folder));
  return [
    ...scripts(join(cli, 'hooks'), CLI_EVENTS, scope),
    ...(editors.length ? scripts(join(places.home, 'Documents', 'Cline', 'Hooks'), EVENTS, scope) : []),
    ...[places.env.CLINE_DATA_DIR || join(cli, 'data'), ...editors].map((folder) =>
      serverIn(join(folder, 'settings', 'cline_mcp_settings.json'), mcpServer(scope)),
    ),
  ];
}

export const hooks: AgentHooks = {
  read(payload, event) {
    const name = eventName(payload, event);
    const kind = kindOf(name);
    // A subagent's end leaves its session's turn open.
    const endsTurn = kind === 'stop' && payload.sessionContext !== undefined && !payload.parent_agent_id;
    return {
      name,
      kind,
      nativeId: field(asObject(payload.sessionContext), 'rootSessionId') ?? field(payload, 'taskId'),
      cwd: firstOf(payload.workspaceRoots) ?? field(payload, 'workspacePath'),
      calls: [...cliCalls(payload), ...editorCalls(payload)],
      isWritten: endsTurn ? (session) => !session?.isTurnOpen : undefined,
      // What the CLI's start hook answers never reaches the model.
      carriesFirstNote: name === 'tool_call',
    };
  },
  inject: (note) => ({ cancel: false, contextModification: note }),
  entries: (scope) =>
    scope.project
      ? scripts(join(scope.project, '.clinerules', 'hooks'), CLI_EVENTS, scope)
      : globalEntries(scope),
};
