import { labelOf } from '../../api/model/agents.ts';
import type { Target } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';

export const vscode: Target = { ...labelOf('vscode'), launch: [withPrompt('code', 'chat')], hooks };
