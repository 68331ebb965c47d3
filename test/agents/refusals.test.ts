// A command that was refused never ran, so it did not fail; and resuming a session approves nothing.
import { expect, it } from 'vitest';
import { AGENTS, agentById } from '../../electron/agents/registry.ts';
import type { AgentId } from '../../electron/api/model/session.ts';
import { actionsOf } from '../../electron/agents/kit/describe.ts';
import { readOnly } from '../support/agent-home.ts';
import { SAMPLES } from './samples/index.ts';
import { FAILURE } from './samples/story.ts';

const EXITED = `Exit code 1\\n${FAILURE}`;

/** The sample's failing command, with parts of its result replaced. */
async function outcomeWith(id: AgentId, changes: Record<string, string>) {
  const files = SAMPLES[id].write('s', [{ kind: 'prompt', text: 'Check it' }, { kind: 'failingCommand' }]);
  const file = Object.keys(files)[0]!;
  for (const [before, after] of Object.entries(changes)) {
    expect(files[file]).toContain(before);
    files[file] = String(files[file]).replace(before, after);
  }
  return actionsOf((await readOnly(agentById(id)!, files)).rows)[0]?.outcome;
}

it.each<[AgentId, Record<string, string>]>([
  ['claude-code', { [`${EXITED}"}]}`]: 'Not now"}]},"toolDenialKind":"permission-rule"' }],
  ['claude-code', { [EXITED]: 'Permission to use Bash with command rm x has been denied.' }],
  ['claude-code', { [EXITED]: 'This command requires approval' }],
  ['claude-code', { [EXITED]: '<tool_use_error>Sibling tool call errored</tool_use_error>' }],
  ['codex', { '"exit_code":1': '"status":"declined"' }],
  ['gemini', { success: 'error', [`Output: ${FAILURE}`]: 'Tool execution denied by policy.' }],
  ['copilot', { '"success":true': '"success":false,"error":{"code":"denied"}' }],
  ['droid', { [FAILURE]: 'Error: Tool execution was cancelled' }],
  ['droid', { [FAILURE]: 'Error: Tool execution denied by hook' }],
  ['cline', { [FAILURE]: 'This tool call was rejected by the user and not executed.' }],
  ['continue', { errored: 'canceled' }],
])('%s does not call a command failed with %j', async (id, changes) => {
  expect(await outcomeWith(id, changes)).toBe('interrupted');
});

it('still calls a command failed that itself prints a refusal', async () => {
  expect(await outcomeWith('claude-code', { [FAILURE]: 'Permission to use x has been denied' })).toBe(
    'failed',
  );
});

it('resumes Cline with its approval of every tool off, and no agent with a flag that approves', () => {
  const lines = AGENTS.flatMap(
    (agent) => agent.resume({ nativeId: 's', file: '/s.messages.json', cwd: null })?.join(' ') ?? [],
  );
  expect(
    lines.filter((line) => / --?(auto|allow|yolo|yes|force|dangerous|full-auto|y\b)/.test(line)),
  ).toEqual(['cline --auto-approve false --id s']);
});
