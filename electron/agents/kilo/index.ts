import { openCodeFamily } from '../opencode/family.ts';
import { hooks } from './hooks.ts';

export const kilo = openCodeFamily('kilo', hooks, '7.7.9', 'kilocode');
