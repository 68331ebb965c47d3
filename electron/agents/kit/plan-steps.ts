import type { PlanStep } from '../../api/model/session.ts';
import { asObjects, asString } from '../../base/json.ts';

const STEP_STATUSES = new Map<unknown, PlanStep['status']>([
  ['in_progress', 'active'],
  ['completed', 'done'],
  ['done', 'done'],
]);

/** `textField` is where this agent keeps a step's words. */
export function planSteps(items: unknown, textField: string): PlanStep[] {
  return asObjects(items).flatMap((item) => {
    const text = asString(item[textField]);
    if (!text || item.status === 'cancelled' || item.status === 'deleted') return [];
    return { text, status: STEP_STATUSES.get(item.status) ?? 'pending' };
  });
}
