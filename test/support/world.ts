// A scratch home with a project and a Pi that is logged in to the scripted model.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import type { AgentId } from '../../electron/api/model/agents.ts';
import type { RealAgent } from './agents/install.ts';
import { addAgent } from './agents/real-agent.ts';
import { COMPILE_CACHE } from './cache.ts';
import { startModel } from './model.ts';

export type World = Awaited<ReturnType<typeof createWorld>>;

export async function createWorld({
  loggedIn = true,
  project: projectName = 'shop',
  piSettings = {},
  agent = 'pi' as AgentId,
} = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'pickle-')));
  const project = join(home, projectName);
  const dataFolder = join(home, 'data');
  const model = await startModel();
  const env: Record<string, string> = {
    HOME: home,
    PICKLE_HOME: dataFolder,
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    TERM: 'xterm',
    PI_OFFLINE: '1',
    ...COMPILE_CACHE,
  };
  const cleanups: (() => unknown)[] = [];
  onTestFinished(async () => {
    for (const cleanup of cleanups.toReversed()) await cleanup();
    await model.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  function write(path: string, content: string | Buffer) {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  function declareModels(apiKey: string | undefined) {
    const shared = {
      contextWindow: 200_000,
      input: ['text', 'image'],
      cost: { input: 3, output: 15, cacheRead: 0, cacheWrite: 0 },
    };
    const models = [
      { ...shared, id: 'scripted', name: 'Scripted', reasoning: true },
      { ...shared, id: 'small', name: 'Small', contextWindow: 140_000 },
    ];
    write(
      '.pi/agent/models.json',
      JSON.stringify({
        providers: { local: { baseUrl: model.url, api: 'openai-completions', apiKey, models } },
      }),
    );
  }

  /** Ends the process with the test, by its id. */
  function own<Child extends ChildProcess>(child: Child) {
    cleanups.push(async () => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      child.kill();
      await once(child, 'exit');
    });
    return child;
  }

  mkdirSync(project);
  declareModels(loggedIn ? 'test-key' : undefined);
  const settings = {
    defaultProvider: 'local',
    defaultModel: 'scripted',
    compaction: { keepRecentTokens: 1 },
    retry: { baseDelayMs: 10 },
  };
  write('.pi/agent/settings.json', JSON.stringify({ ...settings, ...piSettings }));

  const cli = (...args: string[]) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      execFile(
        process.execPath,
        [appFile('dist', 'pickle.cjs'), ...args],
        { env, cwd: home, maxBuffer: 2 ** 28 },
        (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      ).stdin?.end();
    });

  const world = {
    agent,
    home,
    project,
    dataFolder,
    model,
    env,
    write,
    own,
    cli,
    onCleanup: (cleanup: () => unknown) => void cleanups.push(cleanup),
    logIn: () =>
      write('.pi/agent/auth.json', JSON.stringify({ local: { type: 'api_key', key: 'test-key' } })),
    installExtension: () =>
      write('.pi/agent/extensions/asker.js', readFileSync(appFile('test', 'support', 'asker-extension.js'))),

    async json(...args: string[]) {
      const { code, stdout, stderr } = await cli(...args, '--json');
      if (code !== 0) throw new Error(`pickle ${args.join(' ')} exited with ${code}: ${stderr}`);
      return JSON.parse(stdout);
    },

    /** Runs a line in a shell, as if pasted into a terminal. The last command takes the shell's place. */
    paste(line: string) {
      const child = own(
        spawn('/bin/bash', ['-c', line], { env, cwd: home, stdio: ['ignore', 'ignore', 'inherit'] }),
      );
      return { child, exited: once(child, 'exit') };
    },

    async serve() {
      const child = own(
        spawn(process.execPath, [appFile('dist', 'pickle.cjs'), 'serve'], {
          env,
          stdio: ['ignore', 'pipe', 'inherit'],
        }),
      );
      await Promise.race([
        once(child.stdout, 'data'),
        once(child, 'exit').then(() => Promise.reject(new Error('serve exited'))),
      ]);
      return child;
    },
  };
  if (agent !== 'pi') await addAgent(world, agent as RealAgent);
  return world;
}

export const entriesOf = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Every prompt in a session file, on any branch, in the order written. */
export const promptsIn = (file: string): string[] =>
  entriesOf(file).flatMap(({ message }) => (message?.role === 'user' ? message.content[0].text : []));

/** One red pixel. */
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
