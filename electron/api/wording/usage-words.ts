import { currentLanguage, t } from '../language.ts';
import { AGENT_NAMES } from '../model/agents.ts';
import type { QuotaWindow, UsageRow } from '../model/usage.ts';

const HOUR_MINUTES = 60;
const DAY_MINUTES = 24 * HOUR_MINUTES;

export function costLabel({ cost, unpriced }: UsageRow): string {
  if (cost === null) return '–';
  return `${unpriced > 0 ? '≥ ' : ''}${cost.toLocaleString('en', { style: 'currency', currency: 'USD' })}`;
}

export function costNote(): string {
  return t(
    'Cost is an estimate, from the agent’s own figures or list prices. A subscription is billed otherwise. ≥ leaves out tokens with no known price.',
  );
}

export function quotaName({ agent: id, windowMinutes }: QuotaWindow): string {
  const agent = AGENT_NAMES[id];
  if (windowMinutes === null) return t('{{agent}}’s limit', { agent });
  return windowMinutes > DAY_MINUTES
    ? t('{{agent}}’s {{days}}-day limit', { agent, days: Math.round(windowMinutes / DAY_MINUTES) })
    : t('{{agent}}’s {{hours}}-hour limit', { agent, hours: Math.round(windowMinutes / 6) / 10 });
}

export function quotaState({ leftPercent, resetsAt }: QuotaWindow): string {
  const percent = Math.floor(leftPercent);
  if (resetsAt === null) return t('{{percent}}% left', { percent });
  const time = new Date(resetsAt).toLocaleString(currentLanguage(), {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  return t('{{percent}}% left, resets {{time}}', { percent, time });
}

export function quotaWarning(quota: QuotaWindow): string {
  const limit = quotaName(quota);
  return quota.leftPercent > 0
    ? t('{{limit}} is near', { limit })
    : t('{{limit}} has been reached', { limit });
}
