import { expect, it } from 'vitest';
import { isLimitMessage } from '../../electron/agents/kit/rows.ts';

it.each([
  '429 Too Many Requests',
  'Request failed with status 429.',
  '{"error":{"code":429,"message":"Slow down"}}',
  'You have hit your ChatGPT usage limit (plus plan). Try again in ~143 min.',
  'Throttling error: Please slow down.',
  'ThrottlingException',
  'Too many tokens, please wait before trying again.',
  'Tokens per minute limit exceeded - too many tokens processed.',
  'Too many tokens per day',
  'Your request rate increased too quickly.',
  "You've reached your monthly Google AI Ultra allowance in third-party apps.",
  'Server requested 3600s retry delay (max: 60s)',
  'This key is out of budget',
  '{"code":"1308"}',
  "You've hit your limit · resets 3pm",
  'You exceeded your current quota',
])('takes "%s" for a limit', (text) => {
  expect(isLimitMessage(text)).toBe(true);
});

it.each([
  'Too many tokens. Shorten the prompt and try again.',
  'prompt is too long: 200,429 tokens > 200,000 maximum',
  '500 Internal error (request ab12-429-cd)',
  'EDQUOT: disk quota exceeded, write',
  '403 This API needs a quota project',
  'Unterminated quotation in the arguments',
])('takes "%s" for a failure', (text) => {
  expect(isLimitMessage(text)).toBe(false);
});

it('takes a model outside the plan for a failure, even with a status of 429', () => {
  const text =
    '429 Rate limit exceeded. brine-1 is not available on the Google AI Ultra plan. Choose another model.';
  expect([isLimitMessage(text), isLimitMessage(text, true)]).toEqual([false, false]);
  expect(isLimitMessage('Slow down', true)).toBe(true);
});
