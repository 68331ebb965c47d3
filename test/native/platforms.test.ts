// Each decision that differs by system, for every system.
import { expect, test } from 'vitest';
import { readFileSync } from 'node:fs';
import { say } from '../../electron/api/language.ts';
import { besideVoiceOver, systemClash } from '../../electron/api/settings/mac-gestures.ts';
import { DEFAULT_BINDINGS } from '../../electron/api/settings/shortcuts.ts';
import { appFile } from '../../native/app-files.ts';
import { keyHookPlan } from '../../native/keys/key-hook.ts';
import { shouldHandFocusBack } from '../../native/os/focus.ts';
import { isKeptSecret } from '../../native/os/keyring.ts';
import { APP_ID, permissionAdvice } from '../../native/os/mac-permissions.ts';
import { bannerAdvice, optionsFor } from '../../native/os/notifications.ts';
import { modelFields } from '../../native/speech/remote.ts';
import { launcherFile, launcherText } from '../../native/os/launcher.ts';
import { runsFromPassingPlace, windowlessRuntime } from '../../native/os/mac-bundle.ts';

const onEach = (decide) => ['darwin', 'linux', 'win32'].map(decide);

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

test('the key hook leaves the main process on macOS alone', () => {
  const plans = (trusted) => onEach((platform) => keyHookPlan(platform, { DISPLAY: ':1' }, () => trusted));
  expect(plans(true)).toEqual(['apart', 'here', 'here']);
  expect(plans(false)).toMatchObject([{ unavailable: 'accessibility' }, 'here', 'here']);
});

test.each([
  [APP_ID, true, 'Pickle HUD'],
  [undefined, true, 'Pickle HUD'],
  ['com.googlecode.iterm2', true, 'iTerm'],
  ['com.apple.Terminal', false, 'Terminal'],
  ['org.example.unknown', true, 'the terminal or editor that started Pickle HUD'],
  [undefined, false, 'the terminal or editor that started Pickle HUD'],
])('opened through %s (packaged: %s), a permission is asked for %s', (opened, packaged, name) => {
  for (const permission of ['keys', 'microphone', 'screen'])
    expect(say(permissionAdvice(permission, { __CFBundleIdentifier: opened }, packaged))).toContain(
      `Allow ${name} in`,
    );
});

test('only the installed app on Windows signs its toasts, with the id that the installer registers', () => {
  const ids = (packaged) =>
    onEach((platform) => optionsFor({ title: 'a', body: 'b', group: 'c' }, platform, packaged).appID);
  const [, registered] = /^appId: (\S+)/m.exec(readFileSync(appFile('electron-builder.yml'), 'utf8'));
  expect(ids(true)).toEqual([undefined, undefined, registered]);
  expect(ids(false)).toEqual([undefined, undefined, undefined]);
});

test('a banner that fails names what to allow or install, and not what it said', () => {
  const error = new Error('Command failed: notifier -message private\nIt is off\n');
  const advice = onEach((platform) => say(bannerAdvice(error, platform)));
  expect(advice).toEqual(
    [/Allow terminal-notifier/, /It is off.*notify-send/, /It is off.*Settings/].map((words) =>
      expect.stringMatching(words),
    ),
  );
  expect(advice.join()).not.toContain('private');
});

test('beside VoiceOver only a hold of its keys gives way, and Settings names both clashes on a Mac', () => {
  expect(besideVoiceOver(DEFAULT_BINDINGS)).toEqual({
    ...DEFAULT_BINDINGS,
    pushToTalk: { kind: 'accelerator', accelerator: 'CommandOrControl+Alt+Shift+K' },
  });
  const own = { ...DEFAULT_BINDINGS, pushToTalk: { kind: 'hold', modifiers: ['Alt', 'Meta'] } };
  expect(besideVoiceOver(own)).toEqual(own);
  expect(systemClash(own, 'pushToTalk', 'darwin')).toBeUndefined();
  for (const [action, words] of Object.entries({
    pushToTalk: /VoiceOver.*Command\+K/,
    quickInput: /Dictation/,
  }))
    expect(onEach((platform) => systemClash(DEFAULT_BINDINGS, action, platform))).toEqual([
      expect.stringMatching(words),
      undefined,
      undefined,
    ]);
});

test('a Mac gets the focus back once nothing of ours has a use for it', () => {
  const dock = { isFloating: true, isFocused: false };
  const idle = { isActive: true, hasDialog: false, shown: [dock] };
  expect(onEach((platform) => shouldHandFocusBack(idle, platform))).toEqual([true, false, false]);
  for (const change of [
    { isActive: false },
    { hasDialog: true },
    { shown: [dock, { isFloating: true, isFocused: true }] },
    { shown: [dock, { isFloating: false, isFocused: false }] },
  ])
    expect(shouldHandFocusBack({ ...idle, ...change }, 'darwin')).toBe(false);
});

test("Linux's fixed password is no keyring, though the other systems use the same tag", () => {
  expect(onEach((platform) => isKeptSecret(Buffer.from('v10…'), platform))).toEqual([true, false, true]);
  expect(isKeptSecret(Buffer.from('v11…'), 'linux')).toBe(true);
});

test.each([
  ['api.openai.com', 'whisper-1', { model: 'gpt-transcribe', 'languages[]': 'ko' }],
  ['eu.api.openai.com', 'gpt-4o-mini-transcribe', { model: 'gpt-transcribe', 'languages[]': 'ko' }],
  ['api.openai.com', 'a-later-one', { model: 'a-later-one', language: 'ko' }],
  ['localhost', 'whisper-1', { model: 'whisper-1', language: 'ko' }],
  ['localhost', 'gpt-transcribe', { model: 'gpt-transcribe', 'languages[]': 'ko' }],
])('%s is asked for %s as %j', (host, model, fields) => {
  const url = new URL(`https://${host}/v1`);
  expect(modelFields(url, { model, language: 'ko' })).toEqual(fields);
  expect(modelFields(url, { model, language: '' })).toEqual({ model: fields.model });
});
