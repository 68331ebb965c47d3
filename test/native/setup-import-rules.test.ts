import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import config from '../../.dependency-cruiser.js';
import { appFile } from '../../native/app-files.ts';

/** The rule, who imports, and what. */
const BROKEN = [
  ['no-cycles', 'electron/host/a.ts', 'electron/host/b.ts'],
  ['no-cycles', 'electron/host/b.ts', 'electron/host/a.ts'],
  ['no-cycles-between-folders', 'electron/host/one/a.ts', 'electron/host/two/b.ts'],
  ['no-cycles-between-folders', 'electron/host/two/a.ts', 'electron/host/one/b.ts'],
  ['imports-point-down', 'electron/host/c.ts', 'electron/explore/a.ts'],
  ['imports-point-down', 'electron/checkpoints/a.ts', 'electron/host/d.ts'],
  ['imports-point-down', 'electron/workspaces/a.ts', 'electron/handoff/a.ts'],
  ['imports-point-down', 'electron/agents/a.ts', 'electron/sessions/a.ts'],
  ['imports-point-down', 'electron/base/a.ts', 'electron/api/b.ts'],
  ['every-folder-has-a-layer', 'electron/new/a.ts', 'zod'],
  ['the-core-names-no-agent', 'electron/pickles/a.ts', 'electron/agents/pi/run/a.ts'],
  ['the-core-names-no-agent', 'electron/host/d.ts', '@earendil-works/pi-coding-agent'],
  ['imports-resolve', 'electron/host/c.ts', 'no-such-package'],
  ['source-never-imports-tests', 'electron/host/c.ts', 'test/a.ts'],
  ['api-and-renderer-run-without-node', 'electron/api/a.ts', 'node:fs'],
  ['api-stands-alone', 'electron/api/a.ts', 'native/a.ts'],
  ['renderer-imports-only-api', 'renderer/a.ts', 'native/a.ts'],
  ['renderer-is-a-leaf', 'electron/shell/a.ts', 'renderer/b.ts'],
  ['ui-knows-nothing-of-the-host', 'renderer/ui/a.ts', 'renderer/host/a.ts'],
  ['ui-knows-nothing-of-the-host', 'renderer/ui/a.ts', 'electron/api/methods/a.ts'],
  ['only-shell-imports-electron', 'native/b.ts', 'electron'],
  ['shell-is-a-leaf', 'electron/cli/a.ts', 'electron/shell/b.ts'],
  ['cli-is-a-leaf', 'electron/shell/a.ts', 'electron/cli/b.ts'],
  ['native-imports-only-api-and-base', 'native/b.ts', 'electron/store/a.ts'],
];

const ALLOWED = [
  ['electron/shell/a.ts', 'electron'],
  ['electron/api/b.ts', 'zod'],
  ['renderer/ui/b.ts', 'electron/api/b.ts'],
  ['native/c.ts', 'electron/api/b.ts'],
  ['electron/pickles/b.ts', 'electron/store/a.ts'],
  ['electron/pickles/b.ts', 'electron/agents/runner.ts'],
  ['electron/pickles/b.ts', 'electron/agents/kit/a.ts'],
  ['electron/checkpoints/b.ts', 'electron/handoff/a.ts'],
  ['electron/pi-extension/a.ts', '@earendil-works/pi-coding-agent'],
];

test('every import rule catches its violation and lets allowed imports pass', () => {
  const root = mkdtempSync(join(tmpdir(), 'pickle-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  symlinkSync(appFile('node_modules'), join(root, 'node_modules'));
  const append = (file: string, code: string) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    appendFileSync(join(root, file), code);
  };
  for (const [from, to] of [...BROKEN.map((row) => row.slice(1)), ...ALLOWED]) {
    const isFile = to.endsWith('.ts');
    if (isFile) append(to, '');
    append(from, `import type {} from '${isFile ? `./${relative(dirname(from), to)}` : to}';\n`);
  }

  const args = [
    '--config',
    appFile('.dependency-cruiser.js'),
    '--output-type',
    'json',
    'electron',
    'native',
    'renderer',
  ];
  const { stdout } = spawnSync(process.execPath, [appFile('node_modules/.bin/depcruise'), ...args], {
    cwd: root,
    encoding: 'utf8',
  });
  const violations: { rule: { name: string }; from: string }[] = JSON.parse(stdout).summary.violations;
  const found = violations.map(({ rule, from }) => `${rule.name}: ${from}`);

  // A cycle is reported from any one of its members, and the broken rows make further ones between folders.
  const isAboutAFile = (line: string) => !line.startsWith('no-cycles');
  expect(found.filter(isAboutAFile).sort()).toEqual(
    BROKEN.map(([rule, from]) => `${rule}: ${from}`)
      .filter(isAboutAFile)
      .sort(),
  );
  expect(found).toContain('no-cycles-between-folders: electron/host/one');
  expect(new Set(violations.map(({ rule }) => rule.name))).toEqual(
    new Set(config.forbidden.map(({ name }) => name)),
  );
});
