import { openCodeFamilyHooks } from '../opencode/hooks.ts';

export const hooks = openCodeFamilyHooks('kilo');
