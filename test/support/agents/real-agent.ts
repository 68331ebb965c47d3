// A real agent in a world's scratch home, logged in to its scripted model and to nothing else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'smol-toml';
import type { World } from '../world.ts';
import { installedAgent, type RealAgent, unpackedCopilot } from './install.ts';

function openCodeFamily(id: string, { write, model }: World) {
  const shared = {
    limit: { context: 200_000, output: 8000 },
    modalities: { input: ['text', 'image'], output: ['text'] },
  };
  const local = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: model.url, apiKey: 'test-key' },
    models: { scripted: { ...shared, name: 'Scripted' }, small: { ...shared, name: 'Small' } },
  };
  const settings = {
    model: 'local/scripted',
    enabled_providers: ['local'],
    provider: { local },
    // The scripted model would answer with its summary.
    agent: { title: { disable: true } },
    // On a busy machine, Kilo stops to ask whether its own snapshot is too slow.
    ...(id === 'kilo' && { snapshot: false }),
  };
  write(`.config/${id}/${id}.json`, JSON.stringify(settings));
  const features = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];
  return {
    ...Object.fromEntries(features.map((feature) => [`${id.toUpperCase()}_DISABLE_${feature}`, '1'])),
    npm_config_offline: 'true',
  };
}

/** Each writes the agent's settings, and returns its variables. */
const SET_UP: Record<RealAgent, (world: World, origin: string) => Record<string, string>> = {
  'claude-code'({ write, project }, origin) {
    const projects = { [project]: { hasTrustDialogAccepted: true } };
    write('.claude.json', JSON.stringify({ hasCompletedOnboarding: true, projects }));
    write('.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash', 'Edit', 'Write'] } }));
    return {
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'test-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    };
  },
  codex({ write, project, model }) {
    const scripted = {
      name: 'scripted',
      base_url: model.url,
      env_key: 'SCRIPTED_API_KEY',
      wire_api: 'responses',
      request_max_retries: 1,
      stream_max_retries: 1,
    };
    const settings = {
      // Later models call their tools from JavaScript.
      model: 'gpt-5.5',
      model_provider: 'scripted',
      check_for_update_on_startup: false,
      sandbox_mode: 'workspace-write',
      // A sandbox that is killed leaves an empty .git in each folder that it may write to.
      sandbox_workspace_write: { exclude_slash_tmp: true },
      analytics: { enabled: false },
      features: { daemon_auto_start: false, daemon_updates: false, plugins: false },
      projects: { [project]: { trust_level: 'trusted' } },
      model_providers: { scripted },
    };
    write('.codex/config.toml', `${stringify(settings)}\n`);
    return { SCRIPTED_API_KEY: 'test-key' };
  },
  gemini({ write, project }, origin) {
    const settings = {
      model: { name: 'gemini-2.5-flash' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 2 },
    };
    write('.gemini/settings.json', JSON.stringify(settings));
    write('.gemini/trustedFolders.json', JSON.stringify({ [project]: 'TRUST_FOLDER' }));
    return { GEMINI_API_KEY: 'test-key', GOOGLE_GEMINI_BASE_URL: origin, GEMINI_CLI_NO_RELAUNCH: 'true' };
  },
  copilot({ write, project, model }) {
    write('.copilot/config.json', JSON.stringify({ trustedFolders: [project] }));
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: model.url,
      COPILOT_PROVIDER_API_KEY: 'test-key',
      COPILOT_MODEL: 'scripted',
      COPILOT_ALLOW_ALL: '1',
    };
  },
  opencode: (world) => openCodeFamily('opencode', world),
  kilo: (world) => ({
    ...openCodeFamily('kilo', world),
    KILO_DISABLE_SESSION_INGEST: '1',
    KILO_TELEMETRY_LEVEL: 'off',
    KILO_NO_DAEMON: '1',
    DO_NOT_TRACK: '1',
  }),
};

/** It writes the agent's settings afresh, so call it before `pickle init`. */
export async function realAgent(world: World, agent: RealAgent) {
  const program = await installedAgent(agent);
  const TMPDIR = join(world.home, 'tmp');
  mkdirSync(TMPDIR, { recursive: true });
  const env = {
    ...world.env,
    ...SET_UP[agent](world, new URL(world.model.url).origin),
    ...(agent === 'copilot' && { COPILOT_PKG_CACHE_HOME: await unpackedCopilot() }),
    TMPDIR,
    PATH: [dirname(program), dirname(process.execPath), world.env.PATH].join(':'),
  };
  /** In the project. The process ends with the test. */
  const start = (...args: string[]) => world.own(spawn(program, args, { env, cwd: world.project }));
  return {
    program,
    env,
    start,
    async run(...args: string[]) {
      const child = start(...args);
      child.stdin.end();
      const [[code], stdout, stderr] = await Promise.all([
        once(child, 'exit'),
        text(child.stdout),
        text(child.stderr),
      ]);
      return { code, stdout, stderr };
    },
  };
}

/** Makes the agent one that a host in this world finds. Call it before the host starts. */
export async function addAgent(world: World, agent: RealAgent) {
  Object.assign(world.env, (await realAgent(world, agent)).env);
  if (agent === 'gemini') {
    const rule = { toolName: '*', decision: 'allow', priority: 100, allowRedirection: true };
    world.write('.gemini/policies/unasked.toml', stringify({ rule: [rule] }));
  }
}
