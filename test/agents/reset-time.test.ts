import { expect, it } from 'vitest';
import { resetTimeIn } from '../../electron/agents/kit/reset-time.ts';

const SAID_AT = Date.parse('2026-03-28T10:00:00Z');

it.each([
  ['Please try again in 20s.', '2026-03-28T10:00:20Z'],
  ['Please retry in 1.5s', '2026-03-28T10:00:01.5Z'],
  ['try again in 250ms', '2026-03-28T10:00:00.25Z'],
  ['Try again in 2 days 3 hours 5 minutes.', '2026-03-30T13:05Z'],
  ['You have hit your ChatGPT usage limit (plus plan). Try again in ~143 min.', '2026-03-28T12:23Z'],
  ['Monthly Google AI Ultra allowance reached (resets in 2d 4h).', '2026-03-30T14:00Z'],
  ['Server requested 3600s retry delay (max: 60s)', '2026-03-28T11:00Z'],
  ['Please wait 1 hour and 5 minutes before trying again.', '2026-03-28T11:05Z'],
  ['{\\"retryDelay\\": \\"34s\\"}', '2026-03-28T10:00:34Z'],
  ['{"type":"usage_limit_reached","resets_in_seconds":90}', '2026-03-28T10:01:30Z'],
  ['{"resets_at":1774695600}', '2026-03-28T11:00Z'],
  ['Your limit will reset at 2026-03-29T08:00:00+02:00.', '2026-03-29T06:00Z'],
  ['Upgrade, or try again at Apr 2nd, 2026 3:45 PM.', '2026-04-02T15:45'],
  ['resets 8:40pm (Asia/Seoul)', '2026-03-28T11:40Z'],
  ['resets 12am (UTC)', '2026-03-29T00:00Z'],
  ['resets 9am (Europe/Rome), after the clocks change', '2026-03-29T07:00Z'],
  ['resets Apr 2 at 4pm (America/New_York)', '2026-04-02T20:00Z'],
  ['resets Jan 2, 1am (UTC)', '2027-01-02T01:00Z'],
])('reads "%s"', (message, time) => {
  expect(resetTimeIn(message, SAID_AT)).toBe(Date.parse(time));
});

it.each(['Please try again later.', 'retried 5 times in 20s', 'resets 3pm (Not/AZone)'])(
  'finds no time in "%s"',
  (message) => {
    expect(resetTimeIn(message, SAID_AT)).toBeNull();
  },
);
