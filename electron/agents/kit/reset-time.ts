// When a limit ends, for agents that keep only the words that they showed.

const UNIT_MS = new Map([
  ['ms', 1],
  ['millisecond', 1],
  ['milliseconds', 1],
  ['s', 1000],
  ['m', 60_000],
  ['h', 3_600_000],
  ['d', 86_400_000],
]);
const SPAN =
  /(\d+(?:\.\d+)?) ?(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])/g;
const LEAD = /(?:again|retry|resets?) (?:in|after):? |wait (?:for )?|server requested |retry_?delay[\\"': ]+/;
const WAIT = new RegExp(
  `(?:${LEAD.source})(?:~ ?|about |approximately )?((?:${SPAN.source},? ?(?:and )?){1,4})`,
);
/** In an error's JSON body, which may be quoted inside another. */
const SECONDS_FIELD = /resets_(at|in_seconds)[\\": ]+(\d{1,10})\b/;
const INSTANT =
  /(?:again|resets?) (?:at|on|after) (\d{4}-\d\d-\d\d)[t ](?:at )?(\d\d:\d\d(?::[\d.]+)?) ?(z|utc|[+-]\d\d:\d\d)/;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = new RegExp(
  `(?:resets?|try again) (?:at |on )?(?:(${MONTHS.join('|')})[a-z]* (\\d\\d?)(?:st|nd|rd|th)?(?:, \\d{4})?(?:,| at)? )?` +
    `(\\d\\d?)(?::(\\d\\d))?\\s?([ap]m)(?: \\(([\\w/+-]+)\\))?`,
);

/** The clock in `timeZone` at that instant, as if it were UTC. */
function wallClock(instant: number, timeZone: string | undefined): number {
  return Date.parse(`${new Date(instant).toLocaleString('sv', { timeZone }).replace(' ', 'T')}Z`);
}

function nextClockTime([, month, day, hour, minute, half, zone]: RegExpExecArray, at: number): number {
  const now = wallClock(at, zone);
  const reset = new Date(now);
  reset.setUTCHours((Number(hour) % 12) + (half === 'pm' ? 12 : 0), Number(minute ?? 0), 0);
  if (month) reset.setUTCMonth(MONTHS.indexOf(month), Number(day));
  if (+reset < now && month) reset.setUTCFullYear(reset.getUTCFullYear() + 1);
  else if (+reset < now) reset.setUTCDate(reset.getUTCDate() + 1);
  // The zone's offset may change before then.
  const guess = Math.floor(at / 1000) * 1000 + +reset - now;
  return guess + +reset - wallClock(guess, zone);
}

/** Reads a wait ("try again in ~20 min") or a time ("resets 3pm (Europe/Rome)"), as said at the time `at`. */
export function resetTimeIn(message: string, at: number | null): number | null {
  if (at === null) return null;
  const text = message.toLowerCase();
  const spans = [...(WAIT.exec(text)?.[1] ?? '').matchAll(SPAN)].map(
    ([, amount, unit = '']) => Number(amount) * (UNIT_MS.get(unit) ?? UNIT_MS.get(unit.charAt(0)) ?? 0),
  );
  if (spans.length) return Math.round(spans.reduce((sum, span) => sum + span, at));
  const [, field, seconds] = SECONDS_FIELD.exec(text) ?? [];
  if (field) return Number(seconds) * 1000 + (field === 'at' ? 0 : at);
  const [, date, time = '', offset = ''] = INSTANT.exec(text) ?? [];
  if (date) return Date.parse(`${date}T${time}${offset.replace(/z|utc/, 'Z')}`) || null;
  const clock = CLOCK.exec(text);
  try {
    return (clock && nextClockTime(clock, at)) || null;
  } catch {
    // No such time zone.
    return null;
  }
}
