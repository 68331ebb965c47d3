import { join } from 'node:path';
import { asNumber, asString } from '../../base/json.ts';
import { exited, field, objectIn, payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import type { AgentHooks, CommandResult } from '../kit/hooks/hooks.ts';

const EVENTS = [
  'sessionStart',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'preCompact',
  'stop',
  'sessionEnd',
];

function resultOf(response: unknown): CommandResult {
  const result = objectIn(response);
  return exited(asNumber(result.exitCode), field(result, 'output', 'stdout') ?? asString(response) ?? '');
}

export const hooks: AgentHooks = {
  read: payloadReader(['Shell', 'Bash'], resultOf),
  inject: (note) => ({ additional_context: note }),
  entries(scope) {
    const folder = join(scope.project ?? scope.places.home, '.cursor');
    const entries = byEvent(EVENTS, (event) => ({
      command: scope.hook(),
      ...(event.includes('ToolUse') && { matcher: 'Shell' }),
    }));
    return [
      hooksIn(join(folder, 'hooks.json'), entries, { version: 1 }),
      serverIn(join(folder, 'mcp.json'), mcpServer(scope)),
    ];
  },
};
