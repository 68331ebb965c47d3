import { join } from 'node:path';
import { expect, it } from 'vitest';
import { waitingForPermission } from '../../electron/checkpoints/hooks/permission-prompts.ts';
import { forgetSession } from '../../electron/checkpoints/forget.ts';
import { backlogFiles } from '../../electron/checkpoints/hooks/backlog.ts';
import { latestSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { jsonl } from '../support/agent-home.ts';
import { claude, fails, hookWorld } from './hook-support.ts';

it('forgets one session, waiting events included, and keeps the others', async () => {
  const { fire, db, dataFolder, write, project, open } = await hookWorld();
  const sessions = ['one', 'two'];
  for (const id of sessions) {
    const prompt = {
      type: 'user',
      uuid: 'u',
      sessionId: id,
      cwd: project,
      message: { role: 'user', content: id },
    };
    const transcript_path = write(join('.claude/projects/shop', `${id}.jsonl`), jsonl([prompt]));
    for (const event of [fails(`make ${id}`), claude('Stop'), claude('PermissionRequest')])
      await fire('claude-code', { ...event, session_id: id, transcript_path });
  }
  db.exec('BEGIN IMMEDIATE');
  for (const id of sessions)
    await expect(fire('claude-code', { ...fails(`make late-${id}`), session_id: id })).rejects.toThrow(
      'locked',
    );
  db.exec('ROLLBACK');
  expect(latestSnapshot(db, 'one')).not.toBeNull();

  forgetSession(db, dataFolder, { agent: 'claude-code', nativeId: 'one' });

  expect(sessions.map((id) => latestSnapshot(db, id) !== null)).toEqual([false, true]);
  expect(waitingForPermission(db)).toMatchObject([{ nativeId: 'two' }]);
  expect(backlogFiles(dataFolder)).toHaveLength(1);
  await fire('claude-code', claude('UserPromptSubmit', { session_id: 'three' }));
  expect(open()).toEqual(['failed: make late-two', 'failed: make two']);
});
