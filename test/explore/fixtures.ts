// A small history of two agents, and commands that keep running.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { call, HOUR, prompt, reply, result, writeSession } from '../sessions/history.ts';
import { jsonl, placesAt } from '../support/agent-home.ts';
import type { World } from '../support/world.ts';

export const CLAUDE_ID = '5b1c0de0-0000-4000-8000-000000000001';

export const writePi = (world: World, ...rest: [string, object[], Parameters<typeof writeSession>[3]?]) =>
  writeSession(placesAt(world.home), ...rest);

export function claudeLog(
  steps: [type: string, content: unknown][],
  more: object = {},
  start = Date.now() - 3 * HOUR,
) {
  return jsonl(
    steps.map(([type, content], at) => ({
      type,
      uuid: `u${at}`,
      parentUuid: at ? `u${at - 1}` : null,
      sessionId: CLAUDE_ID,
      cwd: '/work/billing',
      timestamp: new Date(start + at * 60_000).toISOString(),
      message: {
        role: type,
        content,
        ...(type === 'assistant' && {
          id: `m${at}`,
          model: 'claude-test',
          stop_reason: at === steps.length - 1 ? 'end_turn' : 'tool_use',
          usage: { input_tokens: 100, output_tokens: 50, cache_read_input_tokens: at * 4000 },
        }),
      },
      ...more,
    })),
  );
}

export const tool = (name: string, input: object, failed = false): [string, unknown][] => [
  ['assistant', [{ type: 'tool_use', id: name, name, input }]],
  [
    'user',
    [{ type: 'tool_result', tool_use_id: name, content: failed ? '1 failed' : 'ok', is_error: failed }],
  ],
];

/** A Claude Code session with a plan, an edit, a failure, a damaged line and a subagent, and two of Pi's. */
export function writeHistory(world: World) {
  const todos = [
    { content: 'Find the rounding bug', status: 'completed' },
    { content: 'Add a test', status: 'in_progress' },
  ];
  const folder = `.claude/projects/-work-billing/${CLAUDE_ID}`;
  const log = claudeLog([
    ['user', 'Fix the invoice totals'],
    ...tool('TodoWrite', { todos }),
    ...tool('Edit', { file_path: '/work/billing/src/total.ts', old_string: 'floor', new_string: 'round' }),
    ...tool('Bash', { command: 'npm test' }, true),
    ['assistant', [{ type: 'text', text: 'Totals now round half up.' }]],
  ]);
  world.write(`${folder}.jsonl`, log.replace('\n', '\n{"type": damaged\n'));
  world.write(
    `${folder}/subagents/agent-a1.jsonl`,
    claudeLog(
      [
        ['user', 'Survey the tax tables'],
        ['assistant', [{ type: 'text', text: 'Zanzibar has no entry.' }]],
      ],
      { isSidechain: true, agentId: 'a1' },
    ),
  );
  world.write(`${folder}/subagents/agent-a1.meta.json`, '{"description": "Survey the tax tables"}');
  const cart = writePi(world, 'cart', [
    prompt('Empty the cart'),
    call('bash', { command: 'rm cart.json' }),
    result(''),
    reply('장바구니를 비웠습니다.'),
  ]);
  const limit = { role: 'assistant', content: [], stopReason: 'error', errorMessage: '429 rate limit' };
  writePi(world, 'blog', [prompt('Write the post'), limit], { at: Date.now() - 2 * HOUR, cwd: '/work/blog' });
  return { cart, limit };
}

/** Starts a program that the test will end, and gathers what it prints. */
export function start(world: World, program: string, args: string[]) {
  const child = world.own(spawn(program, args, { env: world.env, cwd: world.home }));
  const seen = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text) => (seen[stream] += text));
  return { child, seen, exited: once(child, 'close') };
}

export const startCli = (world: World, ...args: string[]) =>
  start(world, process.execPath, [appFile('dist', 'pickle.cjs'), ...args]);

export async function startExplore(world: World, ...args: string[]) {
  const run = startCli(world, 'explore', '--json', ...args);
  await expect.poll(() => run.seen.stdout + run.seen.stderr).toMatch(/\}\n$/);
  const served: { url: string; address: string; port: number; token: string } = JSON.parse(run.seen.stdout);
  return { ...run, ...served };
}
