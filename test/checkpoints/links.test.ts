import {
  chmodSync,
  existsSync,
  globSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { format } from 'prettier';
import { parse as parseYaml, stringify as toYaml } from 'yaml';
import { describe, expect, it, vi } from 'vitest';
import { LINK_TARGETS } from '../../electron/api/model/checkpoints.ts';
import { say } from '../../electron/api/language.ts';
import { agentLinks } from '../../electron/checkpoints/install/inspect.ts';
import { append, nodeAt, remove, treeOf } from '../../electron/checkpoints/install/json-text.ts';
import { fails, hookWorld } from './hook-support.ts';
import { FUZZ } from '../support/reader-properties.ts';

const read = (file: string) => readFileSync(file, 'utf8');
const THEIRS = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "guard.sh"}]}';

describe.each(['every project', 'one project'])('for %s', (scope) => {
  it('each agent is linked once however often it is asked, and unlinked without a trace', async () => {
    const world = await hookWorld({ project: "sam's $hop" });
    const project = scope === 'one project' ? world.project : null;
    const tree = () =>
      globSync('{*,.*}{,/**/{*,.*}}', { cwd: world.home })
        .filter((path) => !path.startsWith('data'))
        .sort();
    const before = tree();
    for (const agent of LINK_TARGETS) {
      const preview = world.link(agent, { project, dryRun: true });
      expect(preview.changes.filter(({ path }) => existsSync(path))).toEqual([]);
      expect(world.link(agent, { project }).changes).toEqual(preview.changes);
      expect(preview.changes.every(({ path }) => path.startsWith(project ?? world.home))).toBe(true);
      expect(world.link(agent, { project }).changes).toEqual([]);
    }
    const linked = agentLinks(world).filter(({ state }) => state !== 'absent');
    expect(linked.map(({ agent, state }) => [agent, state])).toEqual(
      LINK_TARGETS.map((agent) => [agent, agent === 'codex' ? 'untrusted' : 'linked']),
    );
    for (const agent of LINK_TARGETS) world.link(agent, { project, remove: true });
    expect(tree()).toEqual(before);
  });
});

it.for([
  ['claude-code', '.claude', '"disableAllHooks": true', 'disableAllHooks'],
  ['gemini', '.gemini', '"hooksConfig": {"enabled": false} // for now', 'hooksConfig.enabled'],
] as const)(
  '%s is not linked while its settings switch every hook off',
  async ([agent, folder, line, setting]) => {
    const world = await hookWorld();
    const file = world.write(`${folder}/settings.json`, `\uFEFF{\n  ${line}\n}\n`);
    world.link(agent);
    const { state, problems } = agentLinks(world).find((link) => link.agent === agent)!;
    expect([state, ...problems.map((problem) => say(problem))]).toEqual([
      'broken',
      `No hook runs, because of ${setting} in ${file}.`,
    ]);
  },
);

it('a link without the server takes an earlier one out, and stays so until it is asked for', async () => {
  const world = await hookWorld();
  const server = join(world.home, '.config/Code/User/mcp.json');
  const stands = () => [existsSync(server), agentLinks(world).find(({ agent }) => agent === 'vscode')];
  world.link('vscode');
  world.link('vscode', { mcp: false });
  expect(world.link('vscode').changes).toEqual([]);
  expect(stands()).toMatchObject([false, { state: 'linked', parts: ['hooks'] }]);
  world.link('vscode', { mcp: true });
  expect(stands()).toMatchObject([true, { state: 'linked', parts: ['hooks', 'mcp'] }]);
});

describe('JSON settings', () => {
  it.each(
    Object.entries({
      'other hooks': `{\n  "hooks": {\n    "PreToolUse": [\n      ${THEIRS}\n    ]\n  }\n}\n`,
      comments: `// mine\n{\n  "hooks": { /* a */ "PreToolUse": [${THEIRS}] }, // b\n  "model": "opus" // c\n}\n`,
      'a byte-order mark, CRLF and tabs': `\uFEFF{\r\n\t"hooks": {\r\n\t\t"PreToolUse": [${THEIRS}]\r\n\t}\r\n}`,
      'trailing commas': `{\n  "hooks": {\n    "PreToolUse": [\n      ${THEIRS},\n    ],\n    "Stop": [],\n  },\n}\n`,
      'empty lists with space in them': `{\n  "hooks": {\n    "PreToolUse": [${THEIRS}],\n    "Stop": [\n    ],\n    "PreCompact": [ ]\n  }\n}\n`,
      'one line': `{"big":12345678901234567890,"hooks":{"PreToolUse":[${THEIRS}]}}`,
    }),
  )('with %s gain only our entries, and come back byte for byte', async (_name, text) => {
    const { write, link } = await hookWorld();
    const file = write('.claude/settings.json', text);
    const [{ backup }] = link('claude-code').changes;
    expect(read(backup!)).toBe(text);
    const errors = [];
    const { hooks } = parse(read(file).replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    expect(hooks.PreToolUse).toMatchObject([
      JSON.parse(THEIRS),
      { hooks: [{ command: expect.stringContaining('hook claude-code') }] },
    ]);
    if (text.includes('\r')) expect(read(file)).not.toMatch(/[^\r]\n/);
    link('claude-code', { remove: true });
    expect(read(file)).toBe(text);
  });

  it('take any value and give it back, in any layout', async () => {
    const object = fc.dictionary(fc.string(), fc.jsonValue(), { noNullPrototype: true });
    await fc.assert(
      fc.property(object, fc.jsonValue(), fc.constantFrom(0, 2, 4, '\t'), (settings, value, indent) => {
        const text = JSON.stringify(settings, null, indent);
        const added = append(text, treeOf(text), value, 'our own key');
        expect(JSON.parse(added)).toEqual(JSON.parse(JSON.stringify({ ...settings, 'our own key': value })));
        expect(remove(added, nodeAt(treeOf(added), ['our own key'])!)).toBe(text);
      }),
      FUZZ,
    );
  });

  it.each([
    ['{"mcpServers": {', 'CloseBraceExpected at line 1'],
    ['[]', 'does not hold a JSON object'],
    ['{"mcpServers": []}', '"mcpServers" is not an object'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'utf-8'],
  ])('that cannot be understood stop the whole change: %s', async (content, cause) => {
    const { write, link, home } = await hookWorld();
    const file = write('.claude.json', content);
    expect(() => link('claude-code')).toThrow(cause);
    expect(readFileSync(file)).toEqual(Buffer.from(content));
    expect(existsSync(join(home, '.claude'))).toBe(false);
  });

  it('keep their link and their mode, and show no key of theirs in the preview', async () => {
    const { write, link, home } = await hookWorld();
    const real = write('dotfiles/claude.json', '{"apiKey": "private"}');
    chmodSync(real, 0o600);
    symlinkSync(real, join(home, '.claude.json'));
    expect(JSON.stringify(link('claude-code'))).not.toContain('private');
    expect(lstatSync(join(home, '.claude.json')).isSymbolicLink()).toBe(true);
    expect([read(real).includes('pickle-hud'), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  });

  it('keep a link that came later, or whose target is yet to be made', async () => {
    const { write, link, home } = await hookWorld();
    const [adopted, awaited] = [write('dotfiles/gemini.json', ''), join(home, 'dotfiles/claude.json')];
    const links = ['.gemini/settings.json', '.claude.json'].map((name) => join(home, name));
    link('gemini');
    renameSync(links[0], adopted);
    symlinkSync(adopted, links[0]);
    symlinkSync('dotfiles/claude.json', links[1]);
    link('claude-code');
    expect(read(awaited)).toContain('pickle-hud');
    for (const agent of ['gemini', 'claude-code'] as const) link(agent, { remove: true });
    expect(links.map((file) => lstatSync(file).isSymbolicLink())).toEqual([true, true]);
    expect([JSON.parse(read(adopted)), existsSync(awaited)]).toEqual([{}, false]);
  });

  it.each([
    ['.claude', 'dotfiles/claude'],
    ['.claude.json', 'dotfiles/claude.json'],
  ])('behind a link into a folder that is gone stop the whole change: %s', async (name, target) => {
    const world = await hookWorld();
    symlinkSync(target, join(world.home, name));
    expect(() => world.link('claude-code')).toThrow(
      /leads to a folder that does not exist.*Nothing was changed/,
    );
    expect(globSync('.claude*', { cwd: world.home })).toEqual([name]);
    expect(agentLinks(world).filter(({ state }) => state !== 'absent')).toEqual([]);
  });

  it.each(['', '\r\n', '\uFEFF', '// my servers', '/* none yet */\n'])(
    'that hold nothing yet come back byte for byte: %j',
    async (text) => {
      const { write, link } = await hookWorld();
      const file = write('.gemini/settings.json', text);
      link('gemini');
      expect(Object.keys(parse(read(file).replace(/^\uFEFF/, '')))).toEqual(['hooks', 'mcpServers']);
      link('gemini', { remove: true });
      expect(read(file)).toBe(text);
    },
  );

  it('are not linked as a project’s in the home folder, where they are every project’s', async () => {
    const { link, home } = await hookWorld();
    link('claude-code');
    for (const remove of [false, true])
      expect(() => link('claude-code', { project: home, remove })).toThrow('--global');
  });

  it('keep what the person added since, even inside our group', async () => {
    const { link, write, home } = await hookWorld();
    link('gemini');
    const settings = JSON.parse(read(join(home, '.gemini/settings.json')));
    settings.hooks.BeforeTool[0].hooks.push({ type: 'command', command: 'guard.sh' });
    const file = write('.gemini/settings.json', JSON.stringify({ ...settings, theme: 'dark' }, null, 2));
    link('gemini', { remove: true });
    const BeforeTool = [{ matcher: 'run_shell_command', hooks: [{ type: 'command', command: 'guard.sh' }] }];
    expect(JSON.parse(read(file))).toEqual({ hooks: { BeforeTool }, theme: 'dark' });
  });
});

it.each([
  [
    'codex',
    '.codex/config.toml',
    '# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs" # keep',
  ],
  [
    'continue',
    '.continue/config.yaml',
    'name: mine\nmcpServers:\n- name: docs\n  command: docs\nmodels: []\n',
  ],
  ['codex', '.codex/config.toml', ''],
  ['aider', '.aider.conf.yml', '\uFEFFmodel: x\n'],
  ['antigravity', '.gemini/GEMINI.md', '# Mine\n\nBe brief.\n\n'],
] as const)("%s's %s comes back byte for byte", async (agent, path, text) => {
  const { write, link } = await hookWorld();
  const file = write(path, text);
  link(agent);
  expect(read(file)).toContain('pickle-hud');
  expect(link(agent).changes).toEqual([]);
  link(agent, { remove: true });
  expect(read(file)).toBe(text);
});

it('takes out a script that it wrote through a link, and leaves the link', async () => {
  const { write, link, home } = await hookWorld();
  const [file, target] = [write('.cline/hooks/TaskStart', ''), join(home, 'start.sh')];
  rmSync(file);
  symlinkSync(target, file);
  link('cline');
  link('cline', { remove: true });
  expect([existsSync(target), lstatSync(file).isSymbolicLink()]).toEqual([false, true]);
});

it('leaves the tables that Codex wrote after ours', async () => {
  const { write, link, home, dataFolder } = await hookWorld();
  link('codex');
  const ours = read(join(home, '.codex/config.toml'));
  expect(parseToml(ours).mcp_servers['pickle-hud']).toMatchObject({
    args: ['mcp'],
    env: { PICKLE_HOME: dataFolder },
  });
  const file = write('.codex/config.toml', `${ours}\n# trusted\n[hooks.state.a]\ntrusted_hash = "1"\n`);
  link('codex', { remove: true });
  expect(read(file).trim()).toBe('# trusted\n[hooks.state.a]\ntrusted_hash = "1"');
});

it.each([
  ['cline', '.cline/hooks/PreToolUse', '#!/bin/sh\nguard\n'],
  ['aider', '.aider.conf.yml', 'read: CONVENTIONS.md\n'],
  ['codex', '.codex/config.toml', 'mcp_servers = { docs = { command = "docs" } }\n'],
] as const)(
  "never replaces what is in our entry's place in %s's %s, and says so",
  async (agent, path, text) => {
    const { write, link } = await hookWorld();
    const file = write(path, text);
    expect(say(link(agent).notes[0])).toContain(`${file} holds something of yours`);
    link(agent, { remove: true });
    expect(read(file)).toBe(text);
  },
);

describe('our server', () => {
  it.each([
    ['cursor', '.cursor/mcp.json'],
    ['opencode', '.config/opencode/opencode.json'],
    ['copilot', '.copilot/mcp-config.json'],
    ['codex', '.codex/config.toml'],
    ['continue', '.continue/config.yaml'],
  ] as const)(
    'keeps what the person added to it for %s, also when the data folder moves',
    async (agent, path) => {
      const world = await hookWorld();
      const file = world.write(path, '');
      world.link(agent);
      const theirs = read(file)
        .replace(/"mcp"(?!:)/, '"mcp", "--full"')
        .replace('"*"', '"check_task"')
        .replace('"PICKLE_HOME":', '"LANG": "ko", $&')
        .replace('PICKLE_HOME =', 'LANG = "ko"\n$&');
      writeFileSync(file, theirs);
      expect(world.link(agent, { mode: 'all' }).changes).toEqual([]);
      expect(agentLinks(world).filter(({ state }) => state === 'broken')).toEqual([]);

      writeFileSync(file, theirs.replaceAll(world.dataFolder, '/earlier'));
      world.link(agent);
      const words = (text: string) => text.match(/[\w/.*-]+/g)!.sort();
      expect(words(read(file))).toEqual(words(theirs));
    },
  );

  it.each([
    ['cursor', '.cursor/mcp.json', '{"mcpServers": {"pickle-hud": {"command": "pickle", "args": ["mcp"]}}}'],
    [
      'codex',
      '.codex/config.toml',
      '[mcp_servers.pickle-hud]\ncommand = "/usr/bin/pickle"\nargs = ["mcp"]\n',
    ],
    [
      'continue',
      '.continue/config.yaml',
      'mcpServers:\n- name: pickle-hud\n  command: pickle\n  args: [mcp]\n',
    ],
  ] as const)('is not the one that the person wrote under its name for %s', async (agent, path, text) => {
    const { write, link } = await hookWorld();
    const file = write(path, text);
    const notesOn = (request: object) =>
      link(agent, request)
        .notes.map((note) => say(note))
        .filter((note) => note.includes(file));
    for (const request of [{ mcp: false }, { mcp: true }, { remove: true }]) {
      expect(notesOn(request)).toHaveLength(request.mcp ? 0 : 1);
      expect(read(file)).toBe(text);
    }
    const other = text.replace(/pickle(?!-)/, 'docker');
    write(path, other);
    expect([notesOn({}), read(file)]).toEqual([[expect.stringContaining('something of yours')], other]);
  });
});

describe('YAML settings', () => {
  it.each([
    '  model: x\n  dark-mode: true\n',
    '  read:\n  - NOTES.md\n  model: x',
    '---\r\n"read":  # mine\r\n    # first\r\n    - NOTES.md\r\n',
    'read:\nmodel: x\n',
    'prompt: "one\n  read: two"\n',
    '# nothing yet\n',
  ])('gain just our item, and come back byte for byte: %j', async (text) => {
    const { write, link, home } = await hookWorld();
    const file = write('.aider.conf.yml', text);
    link('aider');
    const before = parseYaml(text);
    expect(parseYaml(read(file))).toEqual({
      ...before,
      read: [join(home, '.aider/pickle-hud.md'), ...(before?.read ?? [])],
    });
    link('aider', { remove: true });
    expect(read(file)).toBe(text);
  });

  it.each([
    ['name: x\nmodels: [', 'invalid YAML at line 2'],
    ['- a\n', 'does not hold a YAML mapping'],
  ])('that cannot be understood stop the whole change: %j', async (text, cause) => {
    const { write, link } = await hookWorld();
    const file = write('.continue/config.yaml', text);
    expect(() => link('continue')).toThrow(cause);
    expect(read(file)).toBe(text);
  });

  it.each([
    ['read: [CONVENTIONS.md, "OURS"]\n', 'read: [CONVENTIONS.md]\n'],
    ['read: [OURS, CONVENTIONS.md] # mine\n', 'read: [CONVENTIONS.md] # mine\n'],
    ['model: x\nread: OURS\ndark-mode: true\n', 'model: x\ndark-mode: true\n'],
  ])('may name our file in the person’s own way: %j', async (text, without) => {
    const { write, link, home } = await hookWorld();
    const file = write('.aider.conf.yml', text.replace('OURS', join(home, '.aider/pickle-hud.md')));
    expect(
      link('aider')
        .notes.map((note) => say(note))
        .join(),
    ).not.toContain(file);
    link('aider', { remove: true });
    expect(read(file)).toBe(without);
  });

  it('keep a project’s conventions that the person named, and say so', async () => {
    const { write, link, project } = await hookWorld();
    const text = 'read:\n  - CONVENTIONS.md\n';
    const file = write('shop/.aider.conf.yml', text);
    link('aider', { project });
    expect(read(file)).toBe(text);
    expect(say(link('aider', { project, remove: true }).notes[0])).toContain(file);
    expect(read(file)).toBe(text);

    writeFileSync(file, `${text}  - "${project}/CONVENTIONS.md" # pickle-hud\n`);
    link('aider', { project, remove: true });
    expect(read(file)).toBe(text);
  });

  it.each([
    (text: string) => format(text, { parser: 'yaml' }),
    (text: string) => toYaml(parseYaml(text)),
    (text: string) => JSON.stringify(parseYaml(text), null, 2),
  ])('are understood after another program has written them anew: %#', async (rewrite) => {
    const { write, link } = await hookWorld();
    const text = 'name: mine\nmcpServers:\n  - name: docs\n    command: docs\nmodels: []\n';
    const file = write('.continue/config.yaml', text);
    const rules = link('continue').changes[1].path;
    writeFileSync(file, await rewrite(read(file)));
    writeFileSync(rules, await format(read(rules), { parser: 'markdown' }));
    expect(link('continue').changes).toEqual([]);
    link('continue', { remove: true });
    expect(read(file)).toBe(await rewrite(text));
  });
});

it('takes a link out of every place where a variable put it, and says when it finds none', async () => {
  const { link, env, home, db } = await hookWorld();
  const profiles = ['.claude-work', '.claude-home'].map((name) => join(home, name));
  for (const profile of profiles) {
    env.CLAUDE_CONFIG_DIR = profile;
    link('claude-code');
  }
  delete env.CLAUDE_CONFIG_DIR;
  expect(link('claude-code', { remove: true }).notes).toEqual([]);
  expect(profiles.filter(existsSync)).toEqual([]);

  // As release 0.1.0 noted a link.
  link('claude-code');
  db.exec('DELETE FROM link_places');
  expect(say(link('claude-code', { remove: true }).notes[0])).toContain('CLAUDE_CONFIG_DIR');
});

it("follows Droid's hooks into a hooks.json, and never creates one", async () => {
  const { write, link, home } = await hookWorld();
  link('droid');
  expect(existsSync(join(home, '.factory/hooks.json'))).toBe(false);
  const file = write('.factory/hooks.json', '{}');
  link('droid');
  expect(Object.keys(JSON.parse(read(file)))).toContain('PreToolUse');
  expect(existsSync(join(home, '.factory/settings.json'))).toBe(false);
});

it("gives OpenCode a plugin that records commands, adds the note and outlives the app's removal", async () => {
  const { link, home, project, open, fire, dataFolder, onCleanup } = await hookWorld();
  vi.stubEnv('HOME', home);
  onCleanup(() => vi.unstubAllEnvs());
  const [{ path }] = link('opencode').changes;
  const plugin = await (await import(pathToFileURL(path).href)).PickleHud({ directory: project });
  await fire('claude-code', fails('make'));
  const [call, args, prompt] = [
    { tool: 'bash', sessionID: 's', callID: 'c' },
    { command: 'npm test' },
    { system: [] },
  ];
  await plugin['experimental.chat.system.transform'](call, prompt);
  await plugin['tool.execute.before'](call, { args });
  await plugin['tool.execute.after']({ ...call, args }, { output: 'FAIL', metadata: { exit: 1 } });
  expect(prompt.system).toEqual([expect.stringContaining('"make"')]);
  expect(open()).toEqual(['failed: npm test', 'failed: make']);

  rmSync(join(dataFolder, 'bin'), { recursive: true });
  await expect(plugin['tool.execute.before'](call, { args })).resolves.toBeUndefined();
});
