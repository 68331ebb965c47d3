import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { start, writeHistory, writePi } from '../explore/fixtures.ts';
import { turn } from '../sessions/history.ts';
import { pickleLine } from '../support/pickle-line.ts';
import { createWorld } from '../support/world.ts';

const [DOWN, UP, ENTER, ESCAPE] = ['\x1b[B', '\x1b[A', '\r', '\x1b'];

/** Bare `pickle` in a pseudo-terminal, which util-linux's `script` provides. */
async function openDashboard() {
  const world = await createWorld();
  writeHistory(world);
  writePi(world, 'noisy', turn('Loud\x1b]0;title\x07 title'), { at: 1e12 });
  const run = start(world, 'script', ['-qec', `stty cols 120 rows 50; exec ${pickleLine()}`, '/dev/null']);
  async function press(keys: string, expected: string | RegExp) {
    const from = run.seen.stdout.length;
    run.child.stdin.write(keys);
    await expect.poll(() => stripVTControlCharacters(run.seen.stdout.slice(from))).toMatch(expected);
  }
  await press('', /Pi +3 sessions .* 1 at a limit.*Codex +not found.*● Browse sessions.*Quit/s);
  return { ...run, press };
}

test('without a terminal, bare pickle prints help', async () => {
  const world = await createWorld();
  expect(await world.cli()).toMatchObject({ code: 0, stdout: expect.stringContaining('Usage: pickle') });
});

describe.runIf(process.platform === 'linux')('the dashboard', () => {
  test('moves with arrows and j/k, and shows the chosen session', async () => {
    const { press, exited, seen } = await openDashboard();
    await press('j', '● Search sessions');
    await press('k', '● Browse sessions');
    await press(ENTER, /Which session.*Loud title/s);
    await press(DOWN, /● pi +limited +Write the post/);
    await press(UP, /● pi +completed +Empty the cart/);
    await press(ENTER, '● Show the conversation');
    await press(ENTER, '장바구니를 비웠습니다.');
    expect(await exited).toEqual([0, null]);
    expect(seen.stdout).not.toContain('\x1b]0;');
  });

  test('searches, and Escape goes back and then out', async () => {
    const { press, exited } = await openDashboard();
    await press('j', '● Search sessions');
    await press(ENTER, 'Search for');
    await press(`zanzibar${ENTER}`, /● claude-code .* Fix the invoice totals/);
    await press(ESCAPE, '● Browse sessions');
    await press(ESCAPE, '└');
    expect(await exited).toEqual([0, null]);
  });
});
