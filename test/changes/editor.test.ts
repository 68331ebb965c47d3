import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editorLaunch, openInEditor } from '../../native/os/editor.ts';
import { workTree } from '../workspaces/work-tree.ts';

const NAME = `-a $(touch ran) 'b' {line} $&.ts`;

function withEditors(...names: string[]) {
  const { home, at } = workTree({ [NAME]: '' });
  const [bin, log] = [`${home}/my bin`, `${home}/opened`];
  mkdirSync(bin);
  for (const name of names)
    writeFileSync(`${bin}/${name}`, `#!/bin/sh\nprintf '%s\\n' ${name} "$@" > ${log}\n`, { mode: 0o755 });
  const opened = () => existsSync(log) && readFileSync(log, 'utf8').trim().split('\n');
  return { bin, file: at(NAME), opened };
}

test.each([
  ['', {}, ['code', '--goto', 'FILE:7']],
  ['', { VISUAL: 'vim', EDITOR: 'zed --wait' }, ['zed', 'FILE:7']],
  ['BIN/zed', {}, ['zed', 'FILE:7']],
  ['"BIN/kitty" vim +{line} {file}', {}, ['kitty', 'vim', '+7', 'FILE']],
  ['kitty', {}, ['kitty', 'FILE']],
])('the setting “%s” with %o opens the file, whatever its name', async (setting, env, words) => {
  const { bin, file, opened } = withEditors('code', 'zed', 'vim', 'kitty');
  await openInEditor(file, 7, setting.replace('BIN', bin), { ...env, PATH: bin });
  await expect.poll(opened).toEqual(words.map((word) => word.replace('FILE', () => file)));
});

test('a missing file or editor is named', async () => {
  const { bin, file } = withEditors('code');
  await expect(openInEditor(bin, 1, '', { PATH: bin })).rejects.toThrow('There is no file at');
  await expect(openInEditor(file, 1, 'nano2', { PATH: bin })).rejects.toThrow('“nano2” was not found');
});

test('on Windows a batch file is run by cmd.exe, which finds the words quoted in a variable', () => {
  const [program, file] = [String.raw`C:\VS Code\bin\code.CMD`, String.raw`C:\a & b\%PATH% ^!.ts:7`];
  const env = { ComSpec: String.raw`C:\Windows\cmd.exe` };
  expect(editorLaunch([program, '--goto', file], env, 'win32')).toEqual([
    env.ComSpec,
    ['/d', '/v:off', '/c', '%PICKLE_HUD_EDITOR%'],
    { env: { ...env, PICKLE_HUD_EDITOR: `"${program}" "--goto" "${file}"` }, windowsHide: true },
  ]);
});

test.each([
  ['win32', 'zed.exe'],
  ['darwin', 'code.cmd'],
  ['linux', 'code.cmd'],
] as const)('on %s, %s is started as it is', (platform, program) => {
  expect(editorLaunch([program, 'a & b'], {}, platform)).toEqual([
    program,
    ['a & b'],
    { env: {}, detached: true },
  ]);
});
