// Estimates the context that recoveries saved.
import { t } from '../../api/language.ts';
import type { DaySavings, Gain, Savings } from '../../api/model/tasks.ts';
import type { Database } from '../../store/database.ts';
import { MAX_OUTPUT_CHARS, MAX_REREAD_CHARS, recoveriesOf, type Recovery } from '../recoveries.ts';

const CHARS_PER_TOKEN = 4;
const DAY_MS = 24 * 3_600_000;
const GRAPH_DAYS = 30;
const HISTORY = 20;

function assumptions(): string[] {
  return [
    t('This is an estimate, not billing data. It counts only saved work that was handed to an agent.'),
    t(
      'Hooks: without its note, the agent would have run each command again and read its output, up to {{chars}} characters.',
      { chars: MAX_OUTPUT_CHARS },
    ),
    t(
      'Workflows: without resume_delta, it would have planned the tasks again and re-read the files of the finished ones, up to {{chars}} characters each.',
      { chars: MAX_REREAD_CHARS },
    ),
    t(
      'What it was given instead is subtracted, down to zero, and {{chars}} characters make a token. The cost of saving tasks is not subtracted.',
      { chars: CHARS_PER_TOKEN },
    ),
  ];
}

function tokensOf({ replayChars, deliveredChars }: Recovery): number {
  return Math.max(0, Math.floor((replayChars - deliveredChars) / CHARS_PER_TOKEN));
}

function savingsOf(recoveries: Recovery[]): Savings {
  const none = { recoveries: 0, tokens: 0 };
  const savings = { hook: { ...none }, workflow: { ...none }, total: { ...none } };
  for (const recovery of recoveries) {
    for (const saving of [savings[recovery.source], savings.total]) {
      saving.recoveries++;
      saving.tokens += tokensOf(recovery);
    }
  }
  return savings;
}

function localDay(time: number, daysLater = 0): string {
  const date = new Date(time);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() + daysLater))
    .toISOString()
    .slice(0, 10);
}

/** A null workspace means all of them. */
export function gainOf(db: Database, workspace: string | null, now: number = Date.now()): Gain {
  const recoveries = recoveriesOf(db, workspace);
  const within = (days: number): Savings =>
    savingsOf(recoveries.filter(({ at }) => at > now - days * DAY_MS));
  const byDay = Map.groupBy(recoveries, ({ at }) => localDay(at));
  const onDay = (day: string): DaySavings => ({ day, ...savingsOf(byDay.get(day) ?? []) });
  return {
    workspace,
    estimate: true,
    periods: { last24Hours: within(1), last30Days: within(30), allTime: savingsOf(recoveries) },
    graph: Array.from({ length: GRAPH_DAYS }, (_, index) => onDay(localDay(now, index + 1 - GRAPH_DAYS))),
    daily: [...byDay.keys()].sort().map(onDay),
    history: recoveries.slice(0, HISTORY).map((recovery) => {
      const { at, replayChars, deliveredChars, ...rest } = recovery;
      return { at: new Date(at).toISOString(), ...rest, tokens: tokensOf(recovery) };
    }),
    assumptions: assumptions(),
  };
}
