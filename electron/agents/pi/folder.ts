import { join } from 'node:path';
import type { Places } from '../agent.ts';

export function expandHome(path: string, { home }: Pick<Places, 'home'>): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}

export function piFolder(places: Pick<Places, 'home' | 'env'>): string {
  return expandHome(places.env.PI_CODING_AGENT_DIR || join(places.home, '.pi', 'agent'), places);
}
