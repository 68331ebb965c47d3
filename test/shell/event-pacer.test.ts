import { expect, onTestFinished, test, vi } from 'vitest';
import { EventPacer } from '../../electron/shell/event-pacer.ts';

function paced(isInBackground: boolean) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const got: string[] = [];
  const pacer = new EventPacer(
    (event) => got.push(event.type === 'rows' ? event.rows[0].text : event.type),
    () => isInBackground,
  );
  const stream = (from: number, ...texts: string[]) =>
    texts.forEach((text) => pacer.send({ type: 'rows', reset: false, from, rows: [{ text }] }));
  return { got, pacer, stream };
}

test('the focused card gets every piece of streamed text at once', () => {
  const { got, stream } = paced(false);
  stream(0, 'a', 'ab', 'abc');
  expect(got).toEqual(['a', 'ab', 'abc']);
});

test('a card in the background skips only what is outdated, and keeps the order', () => {
  const { got, pacer, stream } = paced(true);
  stream(0, 'a', 'ab', 'abc');
  expect(got).toEqual(['a']);
  vi.runAllTimers();
  expect(got).toEqual(['a', 'abc']);
  stream(0, 'abcd');
  stream(1, 'x', 'xy');
  pacer.send({ type: 'card', card: {} });
  expect(got).toEqual(['a', 'abc', 'abcd', 'x', 'xy', 'card']);
});
