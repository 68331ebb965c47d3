import { labelOf } from '../../api/model/agents.ts';
import type { Target } from '../agent.ts';
import { inEditor, withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';

export const antigravity: Target = {
  ...labelOf('antigravity'),
  launch: [withPrompt('agy', '-i'), inEditor('antigravity', 'GEMINI.md')],
  hooks,
};
