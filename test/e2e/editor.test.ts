import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { writeLauncher } from '../../native/os/launcher.ts';
import { writeVsix } from '../../native/vscode/vsix.ts';
import { useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';
import { openEditor } from './editor-support.ts';
import { quitHost } from './install-support.ts';

const desktop = useDesktop();

const CODE = 'first\nconst jar = `$(touch ran)`; // ``` "피클"\nsecond\nlast\n';

test(
  'the .vsix installs in a real editor, and its commands and server work',
  { timeout: 600_000 },
  async () => {
    const world = await createWorld({ project: "sam's $(shop)" });
    const { home, project } = world;
    const tools = join(home, 'my tools');
    Object.assign(world.env, desktop.env, { PATH: `${tools}:${world.env.PATH}` });
    world.onCleanup(() => quitHost(world));
    const file = world.write("sam's $(shop)/src/jar.txt", CODE);
    const editor = await openEditor(world, desktop, await writeVsix(home), file);
    const { page, input, told } = editor;
    const command = async (title: string, answer: string) => {
      await editor.command(`Pickle HUD: ${title}`);
      await told(answer);
    };

    await command('Set up / Repair', 'The pickle command was not found');
    writeLauncher(tools, 'pickle', appFile('dist', 'pickle.cjs'));
    await command('Set up / Repair', 'Checkpoints are set up');
    const hooks = join(home, '.copilot/hooks/pickle-hud-vscode.json');
    expect([hooks, join(home, '.config/Code/User/mcp.json')].filter(existsSync)).toEqual([hooks]);

    // From here on, only the data folder's launcher is there.
    rmSync(tools, { recursive: true });
    await command('Pause Checkpoints', 'Hooks and recovery are paused');
    await command('Diagnose', 'Nothing is broken');
    await expect.poll(editor.output).toMatch(/are paused.*VS Code, every project: linked/);
    await command('Resume Checkpoints', 'Hooks and recovery are on');
    rmSync(hooks);
    await command('Diagnose', 'are missing or out of date');
    await expect.poll(editor.output).toContain('every project: broken');
    expect(await editor.output()).not.toContain('are paused');

    await editor.command('MCP: List Servers');
    await editor.choose('pickle-hud');
    await editor.choose('Start Server');
    await expect.poll(editor.output).toContain('Discovered 6 tools');

    await page.locator('.editor-instance .view-line').first().click();
    await command('Send Selection to a Pickle', 'Select some text first');
    await page.locator('.editor-instance .view-line').first().click();
    for (const key of ['Control+Home', 'ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown'])
      await page.keyboard.press(key);
    const choose = async (receiver: string) => {
      await editor.command('Pickle HUD: Send Selection to a Pickle');
      await editor.choose(receiver);
      await page.getByText('What should it do with the selection?').first().waitFor();
    };
    await world.serve();
    await choose("New Pickle in sam's");
    await input.fill('Explain this');
    await input.press('Enter');
    await told('Sent to');
    const [{ id, cwd }] = await world.json('list');
    expect(cwd).toBe(project);
    await world.json('wait', id);

    // A refusal keeps what was typed.
    await choose('Explain this');
    await world.json('archive', id);
    await input.fill('!touch ran');
    await input.press('Enter');
    await told('archived');
    await world.json('restore', id);
    await choose('Explain this');
    expect(await input.inputValue()).toBe('!touch ran');

    // With no host, the app is started.
    await quitHost(world);
    await input.press('Enter');
    const prompts = async () =>
      (await world.json('show', id)).messages.filter(({ role }) => role === 'user').map(({ text }) => text);
    const quoted = `From src/jar.txt:2-3\n\`\`\`\`plaintext\n${CODE.split('\n').slice(1, 3).join('\n')}\n\`\`\`\``;
    await expect
      .poll(prompts, { interval: 1000, timeout: 60_000 })
      .toEqual([`Explain this\n\n${quoted}`, `${quoted}\n\n!touch ran`]);
    expect([home, project].filter((folder) => existsSync(join(folder, 'ran')))).toEqual([]);
    expect(editor.elsewhere).toEqual([]);
  },
);
