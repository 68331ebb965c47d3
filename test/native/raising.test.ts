import { expect, it } from 'vitest';
import { placeIn, terminalVariablesIn } from '../../native/os/terminal-process.ts';
import { clientFor } from '../../native/os/tmux.ts';
import { raisingCommands } from '../../native/os/window-raising.ts';

const commands = (platform: string, variables = {}, all: string[] = [], visible = all) =>
  raisingCommands({ platform, tty: '/dev/ttys004', variables, windows: { all, visible } });

it.each(['com.apple.Terminal', 'com.googlecode.iterm2'])('asks %s for the tab, and else opens it', (app) => {
  expect(commands('darwin', { __CFBundleIdentifier: app })).toEqual([
    ['/usr/bin/osascript', '-e', expect.stringContaining(`tell application id "${app}"`), '/dev/ttys004'],
    ['/usr/bin/open', '-b', app],
  ]);
});

it('brings any other macOS terminal forward whole, and nothing for a session over ssh', () => {
  expect(commands('darwin', { __CFBundleIdentifier: 'com.mitchellh.ghostty' })).toEqual([
    ['/usr/bin/open', '-b', 'com.mitchellh.ghostty'],
  ]);
  expect(commands('darwin')).toEqual([]);
});

it('raises an X11 window only when it can be told from the others', () => {
  const activates = (id: string) => [['xdotool', 'windowactivate', id]];
  expect(commands('linux', { WINDOWID: '2' }, ['1', '2'])).toEqual(activates('2'));
  expect(commands('linux', { WINDOWID: '9' }, ['1', '2'], ['1'])).toEqual(activates('1'));
  expect(commands('linux', {}, ['1', '2'])).toEqual([]);
  expect(commands('linux', { WINDOWID: '9' })).toEqual([]);
  expect(commands('win32', {}, ['1'])).toEqual([]);
});

it.each([' ', '\0'])('reads the variables that name a terminal, between %j', (gap) => {
  const list = [
    'claude',
    'OLD_TMUX=/x,1,1',
    'TMUX=/tmp/my tmux/a=b,41,0',
    '__CFBundleIdentifier=com.apple.Terminal',
  ];
  expect(terminalVariablesIn(`${list.join(gap)}\n`)).toEqual({
    TMUX: '/tmp/my tmux/a=b,41,0',
    __CFBundleIdentifier: 'com.apple.Terminal',
  });
});

it.each([
  ['?', 'pts/3'],
  ['??', 'ttys003'],
])('follows a process to its ancestors, where ps prints %s and %s', (none, tty) => {
  const table = `    1     0 ${none}\n   20     1 ${none}\n  300    20 ${tty}\n 4000   300 ${tty}\n`;
  expect(placeIn(table, 4000)).toEqual({ tty: `/dev/${tty}`, lineage: [4000, 300, 20] });
  expect([placeIn(table, 20), placeIn(table, 5)]).toEqual([null, null]);
});

it('prefers a tmux client that shows the session to one that was used later', () => {
  const pane = { socket: '', id: '%1', title: '', sessions: ['$1'] };
  const [own, older, later] = ['$1', '$2', '$3'].map((session, at) => ({
    pid: at,
    tty: '',
    session,
    activeAt: at,
  }));
  expect([clientFor(pane, [later, own]), clientFor(pane, [older, later])]).toEqual([own, later]);
});
