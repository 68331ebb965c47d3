import type { AgentId } from '../../../electron/api/model/session.ts';
import { databaseSample } from './databases.ts';
import { aider, cline, continueSample } from './documents.ts';
import { claudeCode, codex, copilot, cursor, droid, gemini, pi } from './logs.ts';
import type { Sample } from './story.ts';

export const SAMPLES: Record<AgentId, Sample> = {
  pi,
  'claude-code': claudeCode,
  codex,
  gemini,
  copilot,
  droid,
  cursor,
  cline,
  continue: continueSample,
  aider,
  opencode: databaseSample('opencode'),
  kilo: databaseSample('kilo'),
};
