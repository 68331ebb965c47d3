import type { AgentId } from './session.ts';

export const AGENT_NAMES: Record<AgentId, string> = {
  pi: 'Pi',
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  copilot: 'Copilot CLI',
  opencode: 'OpenCode',
  kilo: 'Kilo',
  cline: 'Cline',
  continue: 'Continue',
  droid: 'Droid',
  cursor: 'Cursor',
  aider: 'Aider',
};

/** The agent that comes with the app. Picky runs on it, and so does a Pickle for which no other was chosen. */
export const BUNDLED_AGENT: AgentId = 'pi';
