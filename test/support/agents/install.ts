// Real agents for the tests, at pinned versions. They are no dependency of the product.
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { cachedFolder } from '../cache.ts';

const run = promisify(execFile);

const PINNED = {
  'claude-code': { name: '@anthropic-ai/claude-code', version: '2.1.358', program: 'claude' },
  codex: { name: '@openai/codex', version: '0.177.4', program: 'codex' },
  gemini: { name: '@google/gemini-cli', version: '0.72.0', program: 'gemini' },
  copilot: { name: '@github/copilot', version: '1.0.102', program: 'copilot' },
  opencode: { name: 'opencode-ai', version: '1.19.5', program: 'opencode' },
  // The program itself, which `@kilocode/cli` only starts.
  kilo: { name: `@kilocode/cli-${process.platform}-${process.arch}`, version: '7.7.9', program: 'kilo' },
};

export type RealAgent = keyof typeof PINNED;

/** The agent's program, installed first if need be. */
export async function installedAgent(agent: RealAgent) {
  const { name, version, program } = PINNED[agent];
  const folder = await cachedFolder(`agents/${agent}-${version}`, async (draft) => {
    mkdirSync(draft);
    // An agent's own script puts its binary in place. Nothing else gets to run one.
    const manifest = { private: true, dependencies: { [name]: version }, allowScripts: { [name]: true } };
    writeFileSync(join(draft, 'package.json'), JSON.stringify(manifest));
    const npm = (...args: string[]) => run('npm', [...args, '--prefix', draft], { cwd: draft });
    await npm('install', '--ignore-scripts', '--no-save', '--no-package-lock', '--no-audit', '--no-fund');
    await npm('rebuild', name);
    // It holds the address that each package came from.
    rmSync(join(draft, 'node_modules', '.package-lock.json'), { force: true });
  });
  return join(folder, 'node_modules', agent === 'kilo' ? join(name, 'bin') : '.bin', program);
}

/** A folder for COPILOT_PKG_CACHE_HOME. Without one, Copilot unpacks 235 MB into each new home. */
export const unpackedCopilot = () =>
  cachedFolder(`agents/copilot-${PINNED.copilot.version}-unpacked`, async (draft) => {
    const scratch = { HOME: dirname(draft), TMPDIR: dirname(draft), COPILOT_PKG_CACHE_HOME: draft };
    const env = { ...scratch, COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' };
    await run(process.execPath, [await installedAgent('copilot'), '--help'], { env, cwd: scratch.HOME });
  });
