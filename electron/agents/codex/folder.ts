import { join } from 'node:path';
import type { Places } from '../places.ts';

export function codexFolder({ env, home }: Places): string {
  return env.CODEX_HOME || join(home, '.codex');
}
