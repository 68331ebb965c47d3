import { expect, test } from 'vitest';
import type { Answer, Question } from '../../electron/api/model/pickle.ts';
import { obstacleToAnswer } from '../../electron/api/model/questions.ts';

const fits = (question: Partial<Question>, value: Answer['value']) =>
  obstacleToAnswer({ id: '', kind: 'select', title: '', options: ['a', 'b'], ...question }, { value }) ===
  null;

test('a permission takes yes, no or one of its own choices, and no other words', () => {
  const values = [true, false, null, 'a', 'sure', ['a']];
  expect(values.map((value) => fits({ kind: 'permission' }, value))).toEqual([
    true,
    true,
    true,
    true,
    false,
    false,
  ]);
});

test('a choice takes several options or other words only if it says so', () => {
  expect([fits({}, true), fits({}, 'c'), fits({}, ['a', 'b'])]).toEqual([false, false, false]);
  expect([fits({ takesText: true }, 'c'), fits({ multiple: true }, ['a', 'b'])]).toEqual([true, true]);
});
