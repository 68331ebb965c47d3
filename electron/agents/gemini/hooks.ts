import { basename, join } from 'node:path';
import { asObject, asString } from '../../base/json.ts';
import { additionalContext, exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import {
  HOOK_TIMEOUT_SECONDS,
  hookGroups,
  hooksIn,
  mcpServer,
  serverIn,
} from '../kit/hooks/config-entries.ts';
import type { AgentHooks, CommandResult } from '../kit/hooks/hooks.ts';

const SHELL_TOOL = 'run_shell_command';
const EVENTS = [
  'SessionStart',
  'BeforeAgent',
  'BeforeTool',
  'Notification',
  'AfterTool',
  'PreCompress',
  'AfterAgent',
  'SessionEnd',
];

/** The report to the model names an exit code only when it is not 0. */
function resultOf(response: unknown): CommandResult {
  const { llmContent, returnDisplay, error } = asObject(response);
  const report = asString(llmContent) ?? '';
  const output = asString(returnDisplay) ?? report;
  if (/^(Command was (automatically )?cancelled|Signal: (?!\(none\)))/m.test(report))
    return { status: 'interrupted', output };
  const exitCode = exitCodeIn(report, /^Exit Code: (\d+)$/gm);
  if (error) return { status: 'failed', exitCode, output };
  return exited(exitCode ?? (/^Output: /m.test(report) ? 0 : undefined), output);
}

const read = payloadReader([SHELL_TOOL], resultOf);

export const hooks: AgentHooks = {
  read(payload, event) {
    // It fires all the time with no compaction behind it, and a snapshot each time would slow every turn.
    const isRoutine = payload.hook_event_name === 'PreCompress' && payload.trigger === 'auto';
    const parsed = read(payload, event);
    // A prompt's details name no built-in tool, and give a file's whole path where the call may not.
    const call = asObject(payload.details ?? payload.tool_input);
    return {
      ...parsed,
      callKey: field(call, 'command') ?? basename(field(call, 'filePath', 'file_path') ?? ''),
      ...(isRoutine && { kind: 'activity' }),
      // Gemini puts a start's note in front of the prompt, and a resume then drops the two together.
      defersNote: parsed.kind === 'start',
      carriesFirstNote: parsed.name === 'BeforeAgent',
      recallsNote: true,
    };
  },
  inject: (note) => additionalContext(note, 'BeforeAgent'),
  refusal: /^(\[Operation Cancelled\] Reason: User denied|Tool execution (for .{1,80} )?denied by policy)/,
  switchedOffBy: ({ hooksConfig }) => asObject(hooksConfig).enabled === false && 'hooksConfig.enabled',
  entries(scope) {
    const { project, places } = scope;
    const file = join(project ?? (places.env.GEMINI_CLI_HOME || places.home), '.gemini', 'settings.json');
    // Gemini counts its time-outs in milliseconds.
    const groups = hookGroups(scope, EVENTS, SHELL_TOOL, HOOK_TIMEOUT_SECONDS * 1000);
    return [hooksIn(file, groups), serverIn(file, mcpServer(scope))];
  },
};
