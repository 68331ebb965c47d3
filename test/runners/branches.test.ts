// Claude Code and Codex return to an earlier branch in a new session.
import { appendFileSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { setUp } from '../support/host.ts';
import { tmuxIn } from '../support/tmux.ts';
import { PNG } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { ALL_RUNNERS } from './acp-shared.ts';

async function withBranch(agent: 'claude-code' | 'codex') {
  const host = await setUp({ agent });
  const { pickle, call, id, core } = host;
  await pickle.say('one', 'a1');
  await pickle.rewindTo('a1');
  await pickle.say('b1');
  const branches = async () => (await call('history', { id })).branches;
  return {
    ...host,
    branches,
    goBack: async () => call('switchBranch', { id, branchId: (await branches())[0].id }),
    copies: () => core().fleet.all().slice(1),
  };
}

describe.runIf(ALL_RUNNERS).each(['claude-code', 'codex'] as const)('%s', (agent) => {
  test('turns that a second rewind goes back behind still count for the usage', async () => {
    const { pickle } = await setUp({ agent });
    await pickle.say('one', 'two', 'three');
    await pickle.rewindTo('three');
    await pickle.say('instead');
    const { usage } = await pickle.show();
    for (const text of ['two', 'one']) {
      await pickle.rewindTo(text);
      expect((await pickle.show()).usage).toEqual(usage);
    }
  });

  test('a branch comes back with its calls, images, steers and stopped end, and its files can be rewound', async () => {
    const { pickle, call, id, world, model, holdTurn } = await setUp({ agent });
    gitIn(world.project, world.home)('init', '-q');
    const text = 'a1\nPARALLEL\nWRITE a.js 1\nRUN echo x > x.txt';
    await pickle.say('one');
    await call('send', { id, text, images: [await call('addImage', { mimeType: 'image/png', data: PNG })] });
    await pickle.wait();
    await holdTurn('a2');
    await pickle.send('steer', 'steer');
    model.release();
    await pickle.wait();
    await holdTurn('a3');
    await call('stop', { id });
    const prompts = await pickle.texts('user');
    await pickle.rewindTo(text);
    await pickle.say('b1');
    await call('compact', { id });
    await pickle.wait();
    await holdTurn('b2');
    await pickle.send('waiting', 'followUp');

    const { points, branches } = await call('history', { id });
    await call('switchBranch', { id, branchId: branches[0].id });
    expect(await pickle.show()).toMatchObject({ status: 'stopped', queued: 1, usage: { output: 0 } });
    expect(await call('sessionIds', { id })).toHaveLength(2);
    await pickle.say('a4');
    expect(model.prompts().map((one) => one.trim())).toEqual([...prompts, 'a4']);
    expect(JSON.stringify(model.requests.at(-1))).toContain(PNG);
    expect(await pickle.changed()).toEqual(['a.js +1', 'x.txt +1']);
    await call('rewind', { id, messageId: points[0].id, files: true });
    expect(await pickle.changed()).toEqual([]);
  });

  test('a terminal opens the new session, which is then not left behind its back', async () => {
    const { pickle, call, id, world, model, goBack, copies } = await withBranch(agent);
    await goBack();
    await pickle.say('a2');
    await pickle.rewindTo('a2');
    if (agent === 'claude-code') {
      const state = JSON.parse(readFileSync(`${world.home}/.claude.json`, 'utf8'));
      const customApiKeyResponses = { approved: ['test-key'] };
      world.write('.claude.json', JSON.stringify({ ...state, customApiKeyResponses }));
    }
    const line = `${await call('resumeCommand', { id })} ${agent === 'codex' ? '--no-daemon -m scripted' : ''}`;
    await tmuxIn(world).open('bash', '-c', `${line} typed`).shows('Done: typed');
    expect(model.prompts()).toEqual(['one', 'a1', 'typed']);
    await expect.poll(pickle.show).toMatchObject({ preview: 'Done: typed', elsewhere: false });
    await expect(goBack()).rejects.toThrow('Another program');
    expect(copies()).toHaveLength(1);
  });

  test('deleting takes the sessions of its subagents, which would otherwise get tiles', async () => {
    const { pickle, call, id, world, goBack } = await withBranch(agent);
    await pickle.say(
      agent === 'codex'
        ? 'b2\nTOOL multi_agent_v1.spawn_agent {"message":"help","fork_context":true}'
        : 'b2\nTOOL Agent {"description":"Help","prompt":"help","subagent_type":"general-purpose"}',
    );
    const logs = () => globSync(`${world.home}/{.claude/projects,.codex/sessions}/**/*.jsonl`);
    await expect
      .poll(() => logs().some((file) => readFileSync(file, 'utf8').includes('Done: help')))
      .toBe(true);
    await goBack();
    await call('archive', { id });
    await call('delete', { id });
    expect(logs()).toEqual([]);
  });

  test('a name that was given in a terminal stays', async () => {
    const { pickle, world, goBack } = await withBranch(agent);
    const { nativeId, file } = await pickle.show();
    const [where, record] =
      agent === 'codex'
        ? [`${world.home}/.codex/session_index.jsonl`, { id: nativeId, thread_name: 'Tax' }]
        : [file!, { type: 'custom-title', customTitle: 'Tax', sessionId: nativeId }];
    appendFileSync(where, `${JSON.stringify(record)}\n`);
    expect(await goBack()).toMatchObject({ title: 'Tax' });
  });

  test('a Pickle that came back from another agent is offered only the branches left since', async () => {
    const { pickle, call, id, branches, goBack } = await withBranch(agent);
    await call('switchAgent', { id, agent: 'pi' });
    await pickle.say('p1');
    await call('switchAgent', { id, agent });
    await pickle.say('c1', 'c2');
    await pickle.rewindTo('c2');
    expect(await branches()).toMatchObject([{ text: 'c2', prompts: 1 }]);
    await goBack();
    expect(await pickle.texts('user')).toEqual(['one', 'b1', 'p1', 'c1', 'c2']);
  });

  test('a switch leaves its session only once that is archived, and only once if it is asked for twice', async () => {
    const { pickle, core, goBack, copies } = await withBranch(agent);
    vi.spyOn(core().fleet, 'duplicate').mockRejectedValueOnce(new Error('Cut short'));
    await expect(goBack()).rejects.toThrow('Cut short');
    expect(await pickle.texts('user')).toEqual(['one', 'b1']);
    await Promise.allSettled([goBack(), goBack()]);
    expect(await pickle.texts('user')).toEqual(['one', 'a1']);
    // The copy from the try that was cut short may have a tile by now.
    expect(copies().filter(({ record }) => record.archived)).toHaveLength(1);
  });
});

test.runIf(ALL_RUNNERS)(
  'a compressed Codex thread keeps its past when the archived copy is deleted',
  async () => {
    const { pickle, call, goBack, copies, trashed } = await withBranch('codex');
    await goBack();
    const file = await pickle.file();
    writeFileSync(`${file}.zst`, zstdCompressSync(readFileSync(file)));
    rmSync(file);
    await call('delete', { id: copies()[0].id });
    expect(trashed).toEqual([]);
  },
);
