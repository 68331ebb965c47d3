import { openCodeFamily } from '../opencode/family.ts';
import { hooks } from './hooks.ts';

export const kilo = openCodeFamily('kilo', hooks, 'kilocode');
