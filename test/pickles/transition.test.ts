import { expect, test } from 'vitest';
import type { QueueItem } from '../../electron/api/model/pickle.ts';
import { standingOf } from '../../electron/pickles/state/standing.ts';
import { initialState, nextToSend, statusOf } from '../../electron/pickles/state/state.ts';
import { type PickleEvent, transition } from '../../electron/pickles/state/transition.ts';
import { newRecord } from '../../electron/store/pickles.ts';

const item = (id: string, mode: QueueItem['mode'] = 'followUp') => ({
  id,
  text: id,
  images: [],
  mode,
  paused: null,
  automatic: false,
});

/** Frozen at each step, so that a transition which wrote to its input would throw. */
function after(queue: QueueItem[], ...events: PickleEvent[]) {
  const freeze = <Value>(value: Value): Value => {
    if (value && typeof value === 'object') Object.values(Object.freeze(value)).forEach(freeze);
    return value;
  };
  const segments = [{ agent: 'pi' as const, nativeId: 'n', file: null, written: false, ownsFile: true }];
  const start = initialState(
    newRecord({ id: 'p', segments, cwd: '/shop', position: 0, notify: true }),
    queue,
  );
  const read: PickleEvent = { type: 'file_read', transcript: null, contextTokens: null, elsewhere: false };
  return [read, ...events].reduce((state, event) => transition(freeze(state), event), start);
}

test('during a turn only a steer may go, and during compaction nothing', () => {
  expect(nextToSend(after([item('a')], { type: 'turn_started' }))).toBeUndefined();
  expect(nextToSend(after([item('a', 'steer')], { type: 'turn_started' }))?.id).toBe('a');
  expect(nextToSend(after([item('a', 'steer')], { type: 'compaction_requested' }))).toBeUndefined();
});

test('a turn that the agent aborted by itself pauses the queue, and raises no alert', () => {
  const state = after(
    [item('a')],
    { type: 'turn_started' },
    { type: 'turn_ended', aborted: true },
    { type: 'turn_read' },
  );
  expect([statusOf(state), state.queue[0].paused, state.alert]).toEqual(['stopped', 'stopped', null]);
});

test.each([
  ['npm test\nnpm run lint', 'npm test'],
  ['{\n  "file_path": "/etc/hosts",\n  "limit": 20\n}', 'Use Read? /etc/hosts'],
  ['{}', 'Use Read?'],
])('a request for %j is listed as %s', (command, doing) => {
  const question = { id: 'q', kind: 'permission', title: 'Use Read?', command } as const;
  const state = after([], { type: 'question', question });
  expect(standingOf(state, { status: 'waiting', updatedAt: new Date().toJSON() }).doing).toBe(doing);
});

test('Trust sends what waited for it in a record that does not say which messages did', () => {
  const state = after([{ ...item('a'), paused: 'failed' }], { type: 'folder_trusted' });
  expect(state.queue[0].paused).toBeNull();
});
