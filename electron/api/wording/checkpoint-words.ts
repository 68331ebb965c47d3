import type { LinkPart, LinkTarget } from '../model/checkpoints.ts';
import { t } from '../language.ts';
import { AGENT_NAMES } from '../model/agents.ts';

export const LINK_NAMES: Record<LinkTarget, string> = {
  ...AGENT_NAMES,
  antigravity: 'Antigravity',
  vscode: 'VS Code',
};

export function partsLabel(parts: readonly LinkPart[]): string {
  const labels: Record<LinkPart, string> = {
    hooks: t('Hooks'),
    mcp: t('MCP server'),
    instructions: t('Instructions'),
  };
  return parts.map((part) => labels[part]).join(', ');
}
