import { describe, expect, test } from 'vitest';
import { agentById, AGENTS } from '../../electron/agents/registry.ts';
import { agentHome, jsonl } from '../support/agent-home.ts';
import { openCatalog } from './history.ts';

const ID = '0199a1b2-1111-4111-8111-111111111111';
const MARKS = ['.sync-conflict-20260101-101500-ABCDEFG', ' (conflicted copy 2026-01-01)', ' 2'];
const cwd = '/work/shop';
/** A prompt has the same time in every file that holds it. */
const timeOf = (text: string) => new Date(Date.UTC(2026, 0, 1, 10, text.length)).toISOString();

/** A session with these prompts, each of which cost 10 tokens. */
const FILES = {
  'claude-code': (mark: string, prompts: string[]) => ({
    [`.claude/projects/shop/${ID}${mark}.jsonl`]: jsonl(
      prompts.flatMap((text, at) => {
        const shared = { sessionId: ID, cwd, timestamp: timeOf(text) };
        const parentUuid = at ? `${prompts[at - 1]}-reply` : null;
        const message = { id: text, role: 'assistant', content: [], usage: { output_tokens: 10 } };
        return [
          { ...shared, type: 'user', uuid: text, parentUuid, message: { role: 'user', content: text } },
          { ...shared, type: 'assistant', uuid: `${text}-reply`, parentUuid: text, message },
        ];
      }),
    ),
  }),
  codex: (mark: string, prompts: string[]) => ({
    [`.codex/sessions/2026/01/01/rollout-2026-01-01T10-00-00-${ID}${mark}.jsonl`]: jsonl([
      { timestamp: timeOf(''), type: 'session_meta', payload: { id: ID, cwd } },
      ...prompts.flatMap((message, at) => {
        const tokens = (count: number) => ({ output_tokens: count, total_tokens: count });
        const info = { total_token_usage: tokens(10 * (at + 1)), last_token_usage: tokens(10) };
        return [
          { type: 'user_message', message },
          { type: 'token_count', info },
        ].map((payload) => ({ timestamp: timeOf(message), type: 'event_msg', payload }));
      }),
    ]),
  }),
  pi: (mark: string, prompts: string[]) => ({
    [`.pi/agent/sessions/shop/2026-01-01T10-00-00-000Z_${ID}${mark}.jsonl`]: jsonl([
      { type: 'session', version: 3, id: ID, cwd },
      ...prompts.flatMap((text, at) => {
        const shared = { type: 'message', timestamp: timeOf(text) };
        const parentId = at ? `${prompts[at - 1]}-reply` : null;
        const message = { role: 'assistant', content: [], stopReason: 'stop', usage: { output: 10 } };
        return [
          { ...shared, id: text, parentId, message: { role: 'user', content: text } },
          { ...shared, id: `${text}-reply`, parentId: text, message },
        ];
      }),
    ]),
  }),
};

describe.each(Object.entries(FILES))('a copy that file sync made of a session of %s', (agent, fileOf) => {
  function catalogWith(mark: string, own: string[], copied: string[]) {
    const places = agentHome({ ...fileOf('', own), ...fileOf(mark, copied) });
    return openCatalog(places, [...AGENTS]);
  }

  test.each([[['start']], [['start', 'walrus']]])('is left out if it holds only %j', async (copied) => {
    const listed = await catalogWith(' 2', ['start', 'walrus'], copied).list();
    expect(listed).toMatchObject([{ nativeId: ID, file: expect.stringContaining(`${ID}.jsonl`) }]);
  });

  test.each(MARKS)('as “ID%s” keeps both sides in reach, and counts each response once', async (mark) => {
    const catalog = catalogWith(mark, ['start', 'walrus'], ['start', 'penguin', 'albatross']);
    const own = await catalog.find(ID);
    expect(own.file).toContain(`${ID}.jsonl`);
    expect(await catalog.search('walrus')).toMatchObject([{ id: own.id }]);
    expect(await catalog.search('penguin')).toMatchObject([{ nativeId: ID + mark }]);
    expect((await catalog.usage()).total.output).toBe(40);
  });

  test.skipIf(agent === 'claude-code')('is no copy without an original, and so keeps its id', async () => {
    const catalog = openCatalog(agentHome(fileOf('-tax-page', ['start'])), [...AGENTS]);
    const [renamed] = await catalog.list();
    expect(renamed.nativeId).toBe(ID);
    expect(agentById(agent)!.resume(renamed)).not.toBeNull();
  });

  test('is resumed only in a way that its agent can follow', async () => {
    const [copy] = await catalogWith(' 2', ['start', 'walrus'], ['start', 'penguin']).search('penguin');
    const commands = {
      'claude-code': ['claude', '--resume', copy.file, '--fork-session'],
      codex: null,
      pi: ['pi', '--session', copy.file],
    };
    expect(agentById(agent)!.resume(copy)).toEqual(commands[agent]);
  });
});
