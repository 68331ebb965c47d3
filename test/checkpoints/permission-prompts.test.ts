import { expect, it } from 'vitest';
import { waitingForPermission } from '../../electron/checkpoints/hooks/permission-prompts.ts';
import { claude, hookWorld } from './hook-support.ts';

const bash = (event: string, command: string, more = {}) =>
  claude(event, { tool_name: 'Bash', tool_input: { command, ...more } });
const edit = (event: string, file_path: string) =>
  claude(event, { tool_name: 'Edit', tool_input: { file_path } });
const geminiAsks = (details: object) =>
  claude('Notification', { notification_type: 'ToolPermission', details });
const plugin = (type: string, more: object) => ({
  event: { type, properties: { sessionID: 'one', ...more } },
});
const [asked, replied] = [
  plugin('permission.asked', { id: 'a' }),
  plugin('permission.replied', { requestID: 'a' }),
];
const otherReply = plugin('permission.replied', { requestID: 'b' });

it.each([
  [
    'claude-code',
    bash('PermissionRequest', 'rm a'),
    bash('PostToolUse', 'ls'),
    bash('PostToolUseFailure', 'rm a'),
  ],
  ['claude-code', edit('PermissionRequest', '/a'), edit('PostToolUse', '/b'), edit('PostToolUse', '/a')],
  ['claude-code', bash('PermissionRequest', 'rm a'), bash('PreToolUse', 'ls'), claude('UserPromptSubmit')],
  [
    'codex',
    bash('PermissionRequest', 'rm a', { description: 'May I?' }),
    bash('PostToolUse', 'ls'),
    bash('PostToolUse', 'rm a'),
  ],
  ['gemini', geminiAsks({ command: 'rm a' }), bash('AfterTool', 'ls'), bash('AfterTool', 'rm a')],
  ['gemini', geminiAsks({ filePath: '/shop/a.js' }), edit('AfterTool', 'b.js'), edit('AfterTool', 'a.js')],
  ['opencode', asked, otherReply, replied],
  ['kilo', asked, otherReply, replied],
  [
    'copilot',
    claude('notification', { notification_type: 'permission_prompt' }),
    bash('postToolUse', 'ls'),
    claude('agentStop'),
  ],
  [
    'droid',
    claude('Notification', { message: 'Permission needed' }),
    bash('PostToolUse', 'ls'),
    claude('Stop'),
  ],
] as const)(
  'a prompt of %s outlasts a parallel call, and ends with its own (%#)',
  async (agent, asks, parallel, ends) => {
    const { fire, db } = await hookWorld();
    await fire(agent, asks);
    await fire(agent, parallel);
    expect(waitingForPermission(db)).toEqual([{ agent, nativeId: 'one', at: expect.any(Number) }]);
    await fire(agent, ends);
    expect(waitingForPermission(db)).toEqual([]);
  },
);

it('waits until each of several prompts is over, even for the same command', async () => {
  const { fire, db } = await hookWorld();
  const commands = ['rm a', 'rm a', 'rm b'];
  for (const command of commands) await fire('claude-code', bash('PermissionRequest', command));
  for (const command of commands.toReversed()) {
    expect(waitingForPermission(db)).toHaveLength(1);
    await fire('claude-code', bash('PostToolUse', command));
  }
  expect(waitingForPermission(db)).toEqual([]);
});
