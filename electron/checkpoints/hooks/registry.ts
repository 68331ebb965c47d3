import type { Places } from '../../agents/agent.ts';
import { aiderHooks } from '../../agents/aider/hooks.ts';
import { antigravityHooks } from '../../agents/antigravity/hooks.ts';
import { claudeCodeHooks } from '../../agents/claude-code/hooks.ts';
import { clineHooks } from '../../agents/cline/hooks.ts';
import { codexHooks } from '../../agents/codex/hooks.ts';
import { continueHooks } from '../../agents/continue/hooks.ts';
import { copilotHooks } from '../../agents/copilot/hooks.ts';
import { cursorHooks } from '../../agents/cursor/hooks.ts';
import { droidHooks } from '../../agents/droid/hooks.ts';
import { geminiHooks } from '../../agents/gemini/hooks.ts';
import { openCodeFamilyHooks } from '../../agents/opencode/hooks.ts';
import { piHooks } from '../../agents/pi/hooks.ts';
import type { AgentHooks } from '../../agents/kit/hooks/hooks.ts';
import { isFromVsCode, vsCodeHooks } from '../../agents/vscode/hooks.ts';
import type { LinkTarget } from '../../api/model/checkpoints.ts';
import type { JsonObject } from '../../base/json.ts';

export const AGENT_HOOKS: Record<LinkTarget, AgentHooks> = {
  pi: piHooks,
  'claude-code': claudeCodeHooks,
  codex: codexHooks,
  gemini: geminiHooks,
  copilot: copilotHooks,
  opencode: openCodeFamilyHooks('opencode'),
  kilo: openCodeFamilyHooks('kilo'),
  cline: clineHooks,
  continue: continueHooks,
  droid: droidHooks,
  cursor: cursorHooks,
  aider: aiderHooks,
  antigravity: antigravityHooks,
  vscode: vsCodeHooks,
};

/** Cursor, VS Code and Copilot CLI also run hooks that were installed for another agent. */
export function callerOf(installedFor: LinkTarget, payload: JsonObject, env: Places['env']): LinkTarget {
  if (installedFor === 'claude-code') {
    if ('cursor_version' in payload || env.CURSOR_VERSION) return 'cursor';
    // Claude Code sends no time.
    if (!('timestamp' in payload)) return installedFor;
  } else if (installedFor !== 'copilot' && installedFor !== 'vscode') {
    return installedFor;
  }
  return isFromVsCode(payload) ? 'vscode' : 'copilot';
}
