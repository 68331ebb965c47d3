import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { begins, claude, fails, hookWorld, PICKLE } from '../checkpoints/hook-support.ts';

const SILENT = { code: 0, signal: null, stdout: '', stderr: '' };

it('never answers a command, and answers a session start with the note alone', async () => {
  const { hook, project } = await hookWorld();
  expect(await hook('claude-code', begins('npm test'))).toEqual(SILENT);
  expect(await hook('claude-code', claude('PermissionRequest'))).toEqual(SILENT);
  expect(
    await hook('claude-code', `\uFEFF\uFEFF${JSON.stringify({ ...fails('npm test'), cwd: project })}\r\n`),
  ).toEqual(SILENT);
  expect(JSON.parse((await hook('codex', claude('SessionStart'))).stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: 'SessionStart',
      additionalContext: expect.stringContaining('failed (exit 1): "npm test"'),
    },
  });
});

it('exits 0 on bad input, and doctor names each cause without quoting it', async () => {
  const { hook, json } = await hookWorld();
  const results = await Promise.all([
    hook('claude-code', '{"password": hunter2'),
    hook('codex', undefined),
    hook('copilot', {}),
    hook('gemini', 'x'.repeat(33 * 2 ** 20)),
    hook('emacs', {}),
  ]);
  expect(results).toEqual(results.map(() => SILENT));
  const { hookFailures } = await json('doctor');
  expect(hookFailures.map(({ agent, cause }) => `${agent}: ${cause}`).sort()).toEqual([
    'claude-code: The payload is not a JSON object.',
    'codex: The payload is empty.',
    'copilot: The payload does not name its event, and neither does the command line.',
    'emacs: There is no such agent.',
    'gemini: The payload is over 32 MiB.',
  ]);
});

it('does not wait for a locked store, and loses nothing', async () => {
  const { hook, db, open, json } = await hookWorld();
  db.exec('BEGIN IMMEDIATE');
  expect(await hook('claude-code', begins('npm test'))).toEqual(SILENT);
  expect(await hook('claude-code', fails('npm test'))).toEqual(SILENT);
  db.exec('ROLLBACK');
  expect(open()).toEqual([]);
  expect(await json('doctor')).toMatchObject({
    ok: true,
    backlog: 0,
    hookFailures: [{ cause: expect.stringContaining('locked') }],
  });
  expect(open()).toEqual(['failed: npm test']);
});

it('leaves a damaged store as it is, and doctor names it', async () => {
  const { hook, db, dataFolder, cli } = await hookWorld();
  db.close();
  const [file, damage] = [join(dataFolder, 'store.db'), 'not a database '.repeat(500)];
  writeFileSync(file, damage);
  expect(await hook('claude-code', begins('npm test'))).toEqual(SILENT);
  expect(await cli('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('file is not a database'),
  });
  expect(readFileSync(file, 'utf8')).toBe(damage);
});

it('records a checkpoint without loading the argument parser, the validator or the translator', async () => {
  const { start, write, open } = await hookWorld();
  const spy = write(
    'spy.mjs',
    `import { registerHooks } from 'node:module';
     registerHooks({ load(url, context, next) { console.error(url); return next(url, context); } });`,
  );
  const { stderr } = await start(
    [PICKLE[0], '--import', spy, PICKLE[1], 'hook', 'claude-code'],
    begins('npm test'),
  ).done;
  expect(open()).toEqual(['running: npm test']);
  expect(stderr).toContain('pickle.cjs');
  expect(stderr).not.toMatch(/node_modules\/(?!better-sqlite3)|dist\/(hook-|chunk-)/);
  const bundle = readFileSync(join(dirname(PICKLE[1]), 'hook.cjs'), 'utf8');
  // The second decodes .env files, and is evaluated only where there is one.
  expect(new Set(bundle.match(/(?<=^\/\/ .*node_modules\/)[^/]+/gm))).toEqual(
    new Set(['better-sqlite3', '@exodus']),
  );
});

it('loses no acknowledged checkpoint to 16 writers, some of them killed with -9', async () => {
  const world = await hookWorld();
  // They also race to create the store.
  world.env.PICKLE_HOME = join(world.home, 'fresh');
  const acknowledged: string[] = [];
  let killed = 0;
  let lifetimeMs = 0;
  const writer = async (index: number) => {
    for (let round = 0; round < 5; round++) {
      const command = `make part-${index}-${round}`;
      const startedAt = performance.now();
      const { child, done } = world.start([...PICKLE, 'hook', 'claude-code'], fails(command));
      // Spread over the later part of a hook's life, where it writes.
      const kill =
        round > 0 &&
        index % 2 === 0 &&
        setTimeout(() => child.kill('SIGKILL'), lifetimeMs * (0.4 + index / 25));
      const { code } = await done;
      if (kill) clearTimeout(kill);
      if (code === 0) {
        acknowledged.push(command);
        lifetimeMs = performance.now() - startedAt;
      } else killed++;
    }
  };
  await Promise.all(Array.from({ length: 16 }, (_, index) => writer(index)));
  expect(await world.json('doctor')).toMatchObject({ ok: true, backlog: 0 });

  const db = new Sqlite(join(world.env.PICKLE_HOME, 'store.db'));
  world.onCleanup(() => db.close());
  const stored = db.prepare(`SELECT command FROM commands WHERE status = 'failed'`).pluck().all();
  expect(killed).toBeGreaterThan(0);
  expect(acknowledged.length).toBeGreaterThanOrEqual(48);
  expect(acknowledged.filter((command) => !stored.includes(command))).toEqual([]);
  expect(new Set(stored).size).toBe(db.prepare('SELECT count(*) FROM commands').pluck().get());
});
