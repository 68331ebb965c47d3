import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { TARGET_IDS } from '../../electron/api/model/handoff.ts';
import { saveSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { parseCapture } from '../../electron/handoff/capture.ts';
import { POINTER_MS, tidyPointers } from '../../electron/handoff/launch/pointers.ts';
import { Store } from '../../electron/store/store.ts';
import { GOAL, worldWithSession } from '../handoff/project.ts';
import { startDesktop } from '../support/desktop.ts';
import { pickleLine } from '../support/pickle-line.ts';

type World = Awaited<ReturnType<typeof worldWithSession>>;

function inStore(world: World, use: (store: Store) => void) {
  const store = new Store(world.dataFolder);
  use(store);
  store.close();
}

/** Runs the CLI on a real terminal, and types once it shows `prompt`. */
async function onTerminal(world: World, args: string[], prompt: string, keys: string) {
  const line = pickleLine(...args);
  const words = ['-qec', `stty cols 120 rows 30; ${line}`, '/dev/null'];
  const child = world.own(spawn('script', words, { env: world.env }));
  let screen = '';
  child.stdout.on('data', (bytes) => (screen += bytes));
  await expect.poll(() => screen).toContain(prompt);
  child.stdin.write(keys);
  await once(child, 'exit');
}

describe('pickle handoff', () => {
  it('saves the folder’s latest session privately, and leaves the project clean', async () => {
    const world = await worldWithSession();
    const { file, text, copied } = await world.json('handoff', '--project', world.project);
    expect(readFileSync(file, 'utf8')).toBe(text);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    for (const words of [
      GOAL,
      'Never touch the ledger',
      '+export const cart',
      'Open the shop',
      'Prices are in euros',
      'API_TOKEN=[redacted]',
    ])
      expect(text).toContain(words);
    expect(copied).toBe(false);
    expect(world.gitStatus()).toBe('');
  });

  it.runIf(process.platform === 'linux')(
    'copies the brief to the clipboard, unless told not to',
    async () => {
      const desktop = await startDesktop();
      onTestFinished(desktop.stop);
      const world = await worldWithSession({ goal: 'Show “café €” and 価格 on every label' });
      Object.assign(world.env, desktop.env);
      expect(await world.json('handoff', world.id, '--no-clipboard')).toMatchObject({ copied: false });
      expect(await desktop.clipboard()).toBe('');
      const { text, copied } = await world.json('handoff', world.id);
      expect(copied).toBe(true);
      expect(await desktop.clipboard()).toBe(text);
    },
  );

  it('writes nothing with --stdout or --dry-run', async () => {
    const world = await worldWithSession();
    const { stdout } = await world.cli(
      'handoff',
      world.id,
      '--stdout',
      '--without-active-files',
      '--without-goal',
    );
    expect(stdout).toMatch(/^# Handoff from Claude Code[^]*choice: goal, files\./);
    expect((await world.cli('handoff', world.id, '--dry-run', '-t', 'codex', '--launch')).stdout).toMatch(
      /of 20000 tokens[^]*Goal/,
    );
    expect(existsSync(join(world.dataFolder, 'handoffs'))).toBe(false);
  });

  it('follows marks, the goal and decisions', async () => {
    const world = await worldWithSession();
    await world.json('curate', world.id, '1', 'dead_end');
    await world.json('goal', world.id.slice(0, 8), 'Ship vouchers');
    await world.json('decide', world.id, 'Use cents.', 'Floats drift.');
    const { text } = await world.json('handoff', world.id, '--stdout');
    expect(text).toMatch(/Ship vouchers[^]*Use cents. Why: Floats drift./);
    expect(text).toMatch(/`cart.ts` \(the person marked .* dead_end/);
    expect(text).not.toContain('+export const cart');
    await world.json('curate', world.id, '1', 'default');
    expect(await world.json('handoff', world.id, '--list-actions')).toMatchObject([
      { index: 1, curation: null },
      { index: 2 },
    ]);
  });

  it.runIf(process.platform === 'linux')('leaves out the actions that are picked on a terminal', async () => {
    const world = await worldWithSession();
    const file = join(world.home, 'picked.md');
    await onTerminal(
      world,
      ['handoff', world.id, '--interactive-actions', '--no-clipboard', '-o', file],
      'deploy',
      ' \r',
    );
    expect(readFileSync(file, 'utf8')).toContain('./deploy');
    expect(readFileSync(file, 'utf8')).not.toContain('cart.ts');
  });

  it('applies the person’s patterns, and exports nothing while one is broken', async () => {
    const world = await worldWithSession();
    expect(await world.json('redact', '--add', 'acme-\\d+')).toEqual(['acme-\\d+']);
    expect((await world.json('handoff', world.id, '--stdout')).text).toContain('./deploy [redacted]');
    inStore(world, (store) => store.settings.update({ redactPatterns: ['('] }));
    for (const command of ['handoff', 'capture'])
      expect(await world.cli(command, world.id)).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining('“(” is broken'),
      });
    expect(existsSync(join(world.dataFolder, 'handoffs'))).toBe(false);
    expect(await world.json('redact', '--remove', '(')).toEqual([]);
  });

  it('hands off a capture on another machine, however an editor saved it', async () => {
    const [here, there] = [await worldWithSession(), await worldWithSession({ project: 'elsewhere' })];
    const { file } = await here.json('capture', here.id, '-o', there.home);
    expect(readFileSync(file, 'utf8')).not.toContain('hunter2');
    writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
    writeFileSync(join(there.project, 'CLAUDE.md'), '\uFEFFRound up, s’il vous plaît.', 'utf16le');
    const { text, origin } = await there.json(
      'handoff',
      '--file',
      file,
      '--project',
      there.project,
      '--stdout',
    );
    expect(origin).toBe('capture');
    expect(text).toContain(GOAL);
    expect(text).toMatch(/elsewhere`[^]*- `cart.ts`/);
    const own = await there.json('handoff', there.id, '--stdout');
    expect(own.text).toContain('\nRound up, s’il vous plaît.');
    const mistyped = await there.cli('handoff', '--file', file, '--project', 'elsewher', '--dry-run');
    expect(mistyped).toMatchObject({ code: 0, stderr: expect.stringContaining('elsewher is not a folder') });
  });

  it('falls back on the last snapshot once the transcript is deleted', async () => {
    const world = await worldWithSession();
    const { stdout } = await world.cli('capture', world.id, '--stdout');
    inStore(world, ({ db }) => saveSnapshot(db, parseCapture(stdout, 'capture'), world.project, 'stop'));
    rmSync(world.transcript);
    expect(await world.json('handoff', world.id, '--stdout')).toMatchObject({
      origin: 'snapshot',
      text: expect.stringContaining(GOAL),
    });
  });

  it('names the cause of each refusal', async () => {
    const world = await worldWithSession();
    const capture = (content: string) => world.write(`${content.length}.json`, content);
    const cases: [string[], number, string][] = [
      [['handoff', 'nothing'], 1, 'No session has the id nothing'],
      [['handoff', '--project', world.dataFolder], 1, 'No session was found in'],
      [['handoff', world.id, '--tokens', '20'], 2, '500 to 200000'],
      [['handoff', world.id, '--launch'], 2, 'needs --target'],
      [['handoff', world.id, '--launch', '-t', 'droid'], 1, 'Droid is not installed'],
      [['handoff', world.id, '--interactive-actions'], 1, 'needs a terminal'],
      [['handoff', world.id, '-o', `${world.transcript}/a.md`], 1, 'cannot be written'],
      [['handoff', '--file', capture('{')], 1, 'is not a capture'],
      [['handoff', '--file', capture('{"format":"pickle-capture","version":2}')], 1, 'newer Pickle HUD'],
      [['curate', world.id, '3', 'confirmed'], 1, 'no action 3'],
      [['redact', '--add', '['], 1, 'is broken'],
    ];
    for (const [args, code, cause] of cases)
      expect(await world.cli(...args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it.runIf(process.platform === 'linux')('says so when the disk has no room for what it prints', async () => {
    const world = await worldWithSession();
    const line = pickleLine('handoff', world.id, '--stdout');
    const { status, stderr } = spawnSync('sh', ['-c', `${line} >/dev/full`], { env: world.env });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining('no space left')]);
  });
});

describe('pickle handoff --launch', () => {
  const COMMANDS = {
    pi: 'pi TEXT',
    'claude-code': 'claude TEXT',
    codex: 'codex TEXT',
    gemini: 'gemini -i TEXT',
    copilot: 'copilot -i TEXT',
    opencode: 'opencode --prompt TEXT',
    kilo: 'kilo --prompt TEXT',
    cline: 'cline --auto-approve false -i TEXT',
    continue: 'cn TEXT',
    droid: 'droid TEXT',
    cursor: 'cursor-agent TEXT',
    aider: 'aider --read FILE',
    antigravity: 'agy -i TEXT',
    vscode: 'code chat TEXT',
  };

  it.each(TARGET_IDS)('starts %s in the project, with the brief as data', async (target) => {
    const world = await worldWithSession();
    const [program, ...words] = COMMANDS[target].split(' ');
    world.standIn(program!);
    const { text, file } = await world.json('handoff', world.id, '--target', target, '--launch');
    expect(text).toContain(GOAL);
    expect(world.started()).toEqual({
      program,
      cwd: world.project,
      args: words.map((word) => ({ TEXT: text, FILE: file })[word] ?? word),
    });
    expect(world.gitStatus()).toBe('');
    expect(readdirSync(world.home)).not.toContain('pwned');
  });

  it('leaves Ctrl-C to the target, even as that starts', async () => {
    const world = await worldWithSession();
    world.standIn('droid');
    const preload = world.write(
      'signal-at-start.cjs',
      `const { prototype } = require('node:child_process').ChildProcess;
       const { spawn } = prototype;
       prototype.spawn = function (options) {
         const result = spawn.call(this, options);
         if (options.file.endsWith('/droid')) process.kill(process.pid, 'SIGINT');
         return result;
       };`,
    );
    world.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
    const { exited } = world.paste(pickleLine('handoff', world.id, '-t', 'droid', '--launch'));
    expect(await exited).toEqual([0, null]);
    expect(world.started()).toMatchObject({ program: 'droid' });
  });

  it('passes a long brief as a file that Gemini may read', async () => {
    const world = await worldWithSession({ turns: 60 });
    world.standIn('gemini');
    const { file } = await world.json('handoff', world.id, '-t', 'gemini', '--launch');
    const { args } = world.started()!;
    expect(args).toEqual(['--include-directories', join(file, '..'), '-i', expect.stringContaining(file)]);
    expect(args[3]).toContain(GOAL);
    expect(args[3]!.length).toBeLessThan(2_500);
  });

  it('points an editor to the brief, then gives its instruction file back byte for byte', async () => {
    const world = await worldWithSession();
    const instructions = join(world.project, 'AGENTS.md');
    world.standIn('cursor');
    await world.json('handoff', world.id, '-t', 'cursor', '--launch');
    const { file, text } = await world.json('handoff', world.id, '-t', 'cursor', '--launch');
    expect(world.started()).toEqual({ program: 'cursor', cwd: world.project, args: ['.'] });
    expect(readFileSync(instructions, 'utf8').split(file)).toHaveLength(2);
    expect(text).not.toContain('pickle-handoff:begin');
    expect(await world.json('handoff', '--remove-pointers')).toEqual([instructions]);
    expect(world.gitStatus()).toBe('');
  });

  it('deletes an instruction file of its own making once the pointer’s time is up', async () => {
    const world = await worldWithSession();
    world.standIn('antigravity');
    await world.json('handoff', world.id, '-t', 'antigravity', '--launch');
    tidyPointers(world.dataFolder);
    expect(world.gitStatus()).toBe('?? GEMINI.md\n');
    vi.setSystemTime(Date.now() + POINTER_MS);
    onTestFinished(() => void vi.useRealTimers());
    tidyPointers(world.dataFolder);
    expect(world.gitStatus()).toBe('');
  });

  it.runIf(process.platform === 'linux')('takes the pointer out when Enter is pressed', async () => {
    const world = await worldWithSession();
    world.standIn('cursor');
    await onTerminal(world, ['handoff', world.id, '-t', 'cursor', '--launch'], 'press Enter', '\r');
    expect(world.gitStatus()).toBe('');
  });

  it('gives the brief to the bundled Pi where the person has none', async () => {
    const world = await worldWithSession();
    const line = pickleLine('handoff', world.id, '-t', 'pi', '--launch');
    await world.paste(line).exited;
    expect(JSON.stringify(world.model.requests)).toContain('Never touch the ledger');
  });
});
