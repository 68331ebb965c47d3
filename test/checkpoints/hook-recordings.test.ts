// Checks the hooks against payloads that the real agents sent. The recordings are kept beside the checkout.
import { cpSync, existsSync, globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { LinkTarget } from '../../electron/api/model/checkpoints.ts';
import { waitingForPermission } from '../../electron/checkpoints/hooks/permission-prompts.ts';
import { latestSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { hookWorld } from './hook-support.ts';

const RECORDINGS = join(import.meta.dirname, '../../../shared/recordings');

/** What each agent's payloads say of its commands, and which payloads mean a permission prompt. */
const EXPECTED: Partial<
  Record<LinkTarget, { failed?: string; succeeded: string; asks?: string[]; snapshot: string }>
> = {
  'claude-code': {
    failed: 'node src/price.js',
    succeeded: 'node src/price.js && echo passed',
    asks: ['Notification.permission_prompt', 'PermissionRequest.Bash'],
    snapshot: 'Stop',
  },
  codex: {
    failed: 'node src/total.js',
    succeeded: 'node src/total.js && echo passed',
    asks: ['PermissionRequest.Bash'],
    snapshot: 'Stop',
  },
  gemini: {
    failed: 'node src/vat.js',
    succeeded: 'node src/vat.js && echo passed',
    asks: ['Notification.ToolPermission'],
    snapshot: 'AfterAgent',
  },
  copilot: { failed: 'node test/cart.test.js', succeeded: 'echo REWRITTEN', snapshot: 'agentStop' },
  cline: { failed: 'node test/cart.test.js', succeeded: 'echo REWRITTEN', snapshot: 'TaskComplete' },
  droid: { succeeded: 'git log --oneline', snapshot: 'Stop' },
  opencode: { failed: 'node test/cart.test.js', succeeded: 'echo REWRITTEN', snapshot: 'event.session.idle' },
  kilo: { failed: 'node test/cart.test.js', succeeded: 'echo REWRITTEN', snapshot: 'event.session.idle' },
};

const payloadOf = (agent: string, name: string) =>
  JSON.parse(readFileSync(join(RECORDINGS, agent, 'hooks', `${name}.json`), 'utf8'));

async function worldOf(agent: LinkTarget) {
  const world = await hookWorld();
  cpSync(join(RECORDINGS, agent, 'home'), world.home, { recursive: true });
  world.db.prepare(`INSERT INTO agent_links (agent, project, mode) VALUES (?, '', 'all')`).run(agent);
  // The event is named on the command line as our installed hook names it.
  const replay = (name: string, more = {}) =>
    world.fire(
      agent,
      { ...payloadOf(agent, name), ...more },
      name.replace(/^pascal-|\.(edit|rewrite|resume|failed-command)$/g, ''),
    );
  return { ...world, replay };
}

describe.skipIf(!existsSync(RECORDINGS))('recorded hook payloads', () => {
  it('are all covered here', () => {
    expect(globSync('*/hooks', { cwd: RECORDINGS }).sort()).toEqual(
      Object.keys(EXPECTED)
        .map((agent) => `${agent}/hooks`)
        .sort(),
    );
  });

  it.each(Object.keys(EXPECTED) as LinkTarget[])('of %s are each handled', async (agent) => {
    const { replay, all, db } = await worldOf(agent);
    const { failed, succeeded, asks = [], snapshot } = EXPECTED[agent]!;
    const asking: string[] = [];
    for (const file of globSync('*.json', { cwd: join(RECORDINGS, agent, 'hooks') }).sort()) {
      db.exec('DELETE FROM permission_prompts');
      await replay(basename(file, '.json'));
      if (waitingForPermission(db).length) asking.push(basename(file, '.json'));
    }
    expect(asking).toEqual(asks);
    expect(db.prepare('SELECT DISTINCT agent FROM hook_firings').pluck().all()).toEqual([agent]);
    const having = (status: string) =>
      all()
        .filter((one) => one.status === status)
        .map(({ command }) => command);
    expect(having('failed')).toEqual(failed ? [failed] : []);
    expect(having('succeeded')).toContain(succeeded);

    const stop = payloadOf(agent, snapshot);
    const id =
      stop.session_id ??
      stop.sessionId ??
      stop.sessionContext?.rootSessionId ??
      stop.event.properties.sessionID;
    expect(latestSnapshot(db, id)?.messages[0]).toMatchObject({
      role: 'user',
      text: expect.stringMatching(/^Add /),
    });
  });

  it("take the outcome of Droid's failed command, which fires no hook, from its transcript", async () => {
    const { replay, open } = await worldOf('droid');
    await replay('PreToolUse', { tool_input: { command: 'node test/cart.test.js' } });
    await replay('PreToolUse', { tool_input: { command: 'make never-ran' } });
    await replay('Stop');
    expect(open()).toEqual(['interrupted: make never-ran', 'failed: node test/cart.test.js']);
  });
});
