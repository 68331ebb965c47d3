import { openCodeFamily } from './family.ts';
import { hooks } from './hooks.ts';

export const opencode = openCodeFamily('opencode', hooks, '1.19.5');
