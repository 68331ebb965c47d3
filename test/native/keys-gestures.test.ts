import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { DEFAULT_BINDINGS, MODIFIERS, type Modifier } from '../../electron/api/settings/shortcuts.ts';
import { GestureRecogniser, type Gesture, type KeyInput } from '../../native/keys/gestures.ts';
import { FUZZ } from '../support/reader-properties.ts';

/** Steps are `+Modifier`, `-Modifier`, `escape`, `other`, `scroll`, or a wait in milliseconds. */
function play(script: string) {
  const recogniser = new GestureRecogniser(DEFAULT_BINDINGS);
  const gestures: (Gesture | undefined)[] = [];
  let now = 0;
  for (const step of script.split(' ').filter(Boolean)) {
    const isWait = /^\d/.test(step);
    now += isWait ? Number(step) : 20;
    while ((recogniser.deadline ?? Infinity) <= now) gestures.push(recogniser.advance(recogniser.deadline!));
    if (isWait) continue;
    const type = { '+': 'down', '-': 'up' }[step[0]!] ?? step;
    gestures.push(recogniser.handle({ type, modifier: step.slice(1) as Modifier } as KeyInput, now));
  }
  return gestures
    .flatMap((gesture) => (gesture ? ['cause' in gesture ? gesture.cause : gesture.kind] : []))
    .join(' ');
}

const TAP = '+Control -Control';
const HOLD = '+Control +Alt 400';
const RELEASE = '-Alt -Control';

it.each([
  ['two taps', `${TAP} ${TAP}`, 'doubleTap'],
  ['three taps', `${TAP} ${TAP} ${TAP}`, 'doubleTap'],
  ['slow taps', `${TAP} 600 ${TAP}`, ''],
  ['a tap and a long press', `${TAP} +Control 600 -Control`, ''],
  ['taps of an unbound modifier', '+Shift -Shift +Shift -Shift', ''],
  ['Control+C twice', '+Control other -Control +Control other -Control', ''],
  ['a tap, then Control+C', `${TAP} +Control other -Control`, ''],
  ['a key or click between taps', `${TAP} other ${TAP}`, ''],
  ['Control+scroll twice', '+Control scroll -Control +Control scroll -Control', ''],
  ['taps while Shift is down', `+Shift ${TAP} ${TAP} -Shift`, ''],
  ['auto-repeat', '+Control +Control +Control -Control', ''],
  ['a hold', `${HOLD} ${RELEASE}`, 'holdStart holdEnd'],
  ['a hold straight after typing', `other ${HOLD} ${RELEASE}`, 'holdStart holdEnd'],
  [
    'a long hold with auto-repeat and scrolling',
    `${HOLD} 9000 +Alt +Alt scroll ${RELEASE}`,
    'holdStart holdEnd',
  ],
  [
    'one key of a hold pressed again',
    `${HOLD} -Alt +Alt 400 ${RELEASE}`,
    'holdStart holdEnd holdStart holdEnd',
  ],
  [
    'one key of a long hold pressed again',
    `${HOLD} 9000 -Alt +Alt 400 ${RELEASE}`,
    'holdStart holdEnd holdStart holdEnd',
  ],
  ['a brush of both keys', `+Control +Alt ${RELEASE} 900`, ''],
  ['Control+Alt+T', `+Control +Alt other 900 ${RELEASE}`, ''],
  ['a slow Control+Alt+T', `${HOLD} other 900 ${RELEASE}`, 'holdStart interrupted'],
  ['Escape in a hold', `${HOLD} escape 900 ${RELEASE}`, 'holdStart escape'],
  ['a third modifier in a hold', `${HOLD} +Shift -Shift 900 ${RELEASE}`, 'holdStart interrupted'],
  ['three modifiers let go one by one', `+Control +Alt +Shift 900 -Shift 900 ${RELEASE}`, ''],
  ['taps after a lost key-up', `+Meta other 3000 ${TAP} ${TAP}`, 'doubleTap'],
  ['taps after their own lost key-up', `+Control other 3000 ${TAP} ${TAP}`, 'doubleTap'],
  ['a hold after a lost key-up', `+Meta other 3000 ${HOLD} ${RELEASE}`, 'holdStart holdEnd'],
  ['a hold whose key-ups are lost', `${HOLD} 700000 ${TAP} ${TAP}`, 'holdStart tooLong doubleTap'],
])('reads %s', (_, script, expected) => {
  expect(play(script)).toBe(expected);
});

it('closes every hold once and still works after any jumble of events', async () => {
  const steps = [
    ...MODIFIERS.flatMap((key) => [`+${key}`, `-${key}`]),
    HOLD,
    TAP,
    'other',
    'escape',
    'scroll',
    '300',
    '2500',
  ];
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...steps), { maxLength: 40, size: 'max' }), (jumble) => {
      expect(play(`${jumble.join(' ')} other 3000 ${TAP} ${TAP} ${HOLD} ${RELEASE}`)).toMatch(
        /^(doubleTap |holdStart (holdEnd|escape|interrupted) )*doubleTap holdStart holdEnd$/,
      );
    }),
    { seed: FUZZ.seed, numRuns: 2000 },
  );
});
