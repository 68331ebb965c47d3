// Each decision that differs by system, for every system.
import { expect, test } from 'vitest';
import { launcherFile, launcherText } from '../../native/os/launcher.ts';
import { runsFromPassingPlace, windowlessRuntime } from '../../native/os/mac-bundle.ts';

const APP = 'Pickle HUD.app/Contents/MacOS/Pickle HUD';

test('Pi runs on the helper of a Mac bundle that has one, and otherwise on the program itself', () => {
  const program = '/n/electron/dist/Electron.app/Contents/MacOS/Electron';
  const helper =
    '/n/electron/dist/Electron.app/Contents/Frameworks/Electron Helper.app/Contents/MacOS/Electron Helper';
  const exists = (file) => file === helper;
  expect(windowlessRuntime(program, 'darwin', exists)).toBe(helper);
  expect(windowlessRuntime(helper, 'darwin', exists)).toBe(helper);
  expect(windowlessRuntime(program, 'darwin', () => false)).toBe(program);
  expect(windowlessRuntime('/opt/homebrew/bin/node', 'darwin', () => true)).toBe('/opt/homebrew/bin/node');
  for (const platform of ['linux', 'win32'])
    expect(windowlessRuntime(program, platform, exists)).toBe(program);
});

test.each([
  ['/private/var/folders/x/T/AppTranslocation/0A1B/d', true],
  ['/Volumes/Pickle HUD 0.1.0-arm64', true],
  ['/Applications', false],
  ['/Volumes/Work disk', false],
])('whether an app in %s is gone later: %s', (folder, passes) => {
  expect(runsFromPassingPlace(`${folder}/${APP}`, 'darwin')).toBe(passes);
  for (const platform of ['linux', 'win32'])
    expect(runsFromPassingPlace(`${folder}/${APP}`, platform)).toBe(false);
});

test('a Windows launcher is a batch file that any code page reads right', () => {
  const env = { USERPROFILE: 'C:\\Users\\민수', LOCALAPPDATA: 'C:\\Users\\민수\\AppData\\Local' };
  const lines = (...argv) => launcherText(argv, 'win32', env).split('\r\n');
  expect(lines('c:\\users\\민수\\AppData\\Local\\Programs\\a.exe', 'C:\\Users\\민수\\100%\\p.cjs')).toEqual([
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    '"%LOCALAPPDATA%\\Programs\\a.exe" "%USERPROFILE%\\100%%\\p.cjs" %*',
    '',
  ]);
  expect(lines('C:\\Users\\민수2\\a.exe')).toEqual(
    expect.arrayContaining(['chcp 65001 >nul', '"C:\\Users\\민수2\\a.exe" %*']),
  );
  expect(launcherFile('bin', 'pickle', 'win32')).toMatch(/pickle\.cmd$/);
  for (const platform of ['darwin', 'linux']) {
    expect(launcherFile('bin', 'pickle', platform)).toMatch(/pickle$/);
    expect(launcherText(['/a b'], platform, env)).toContain(`exec '/a b' "$@"`);
  }
});
