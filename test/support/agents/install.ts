// Real agents for the tests, at pinned versions. They are no dependency of the product.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const CACHE = join(import.meta.dirname, '../../../node_modules/.cache/pickle-hud/agents');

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

/** The agent's program, installed first if need be. Its folder appears whole, so two workers may race for it. */
export async function installedAgent(agent: RealAgent) {
  const { name, version, program } = PINNED[agent];
  const folder = join(CACHE, `${agent}-${version}`);
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${folder}.draft-`);
    try {
      // An agent's own script puts its binary in place. Nothing else gets to run one.
      const manifest = { private: true, dependencies: { [name]: version }, allowScripts: { [name]: true } };
      writeFileSync(join(draft, 'package.json'), JSON.stringify(manifest));
      const npm = (...args: string[]) =>
        promisify(execFile)('npm', [...args, '--prefix', draft], { cwd: draft });
      await npm('install', '--ignore-scripts', '--no-save', '--no-package-lock', '--no-audit', '--no-fund');
      await npm('rebuild', name);
      // It holds the address that each package came from.
      rmSync(join(draft, 'node_modules', '.package-lock.json'), { force: true });
      renameSync(draft, folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(folder, 'node_modules', agent === 'kilo' ? join(name, 'bin') : '.bin', program);
}
