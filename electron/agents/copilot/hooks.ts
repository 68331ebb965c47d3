import { join } from 'node:path';
import { asObject, asTime } from '../../base/json.ts';
import { exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, HOOK_TIMEOUT_SECONDS, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import { type AgentHooks, type CommandResult, OUR_NAME } from '../kit/hooks/hooks.ts';
import { vsCodeOrCopilot } from '../vscode/hooks.ts';

// Not permissionRequest: it also fires for calls that are allowed without asking.
const EVENTS = [
  'sessionStart',
  'userPromptSubmitted',
  'preToolUse',
  'notification',
  'postToolUse',
  'preCompact',
  'agentStop',
  'sessionEnd',
];

function resultOf(response: unknown): CommandResult {
  const output = field(asObject(response), 'textResultForLlm', 'text_result_for_llm') ?? '';
  return exited(exitCodeIn(output, /with exit code (\d+)>/g), output);
}

const read = payloadReader(['bash', 'Bash'], resultOf);

export const hooks: AgentHooks = {
  callerOf: vsCodeOrCopilot,
  read(payload, name) {
    const [event, at] = [read(payload, name), asTime(payload.timestamp) ?? 0];
    // It logs the hook's own start too, so a write always follows. A session that was never used names no log.
    return { ...event, isWritten: (log) => (log ? log.modifiedAt >= at : !event.transcript) };
  },
  inject: (note) => ({ additionalContext: note }),
  refusal: /^(The user rejected this tool call|Permission (denied because|to run this tool was denied))/,
  entries(scope) {
    const { project, places } = scope;
    const entries = byEvent(EVENTS, (event) => ({
      type: 'command',
      bash: scope.hook(event),
      timeoutSec: HOOK_TIMEOUT_SECONDS,
    }));
    const folder = project
      ? join(project, '.github')
      : places.env.COPILOT_HOME || join(places.home, '.copilot');
    const events = hooksIn(join(folder, 'hooks', `${OUR_NAME}.json`), entries, { version: 1 });
    const server = { type: 'local', ...mcpServer(scope), tools: ['*'] };
    return project ? [events] : [events, serverIn(join(folder, 'mcp-config.json'), server)];
  },
};
