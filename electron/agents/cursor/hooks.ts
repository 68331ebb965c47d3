import { join } from 'node:path';
import { asNumber, asString } from '../../base/json.ts';
import { exited, field, objectIn, payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, hooksIn, mcpServer, serverIn } from '../kit/hooks/pieces.ts';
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

export const cursorHooks: AgentHooks = {
  read: payloadReader(['Shell', 'Bash'], resultOf),
  inject: (note) => ({ additional_context: note }),
  pieces(site) {
    const folder = join(site.project ?? site.places.home, '.cursor');
    const entries = byEvent(EVENTS, (event) => ({
      command: site.hook(),
      ...(event.includes('ToolUse') && { matcher: 'Shell' }),
    }));
    return [
      hooksIn(join(folder, 'hooks.json'), entries, { version: 1 }),
      serverIn(join(folder, 'mcp.json'), mcpServer(site)),
    ];
  },
};
