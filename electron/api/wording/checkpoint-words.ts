import type { LinkPart } from '../model/checkpoints.ts';
import { t } from '../language.ts';

export function partsLabel(parts: readonly LinkPart[]): string {
  const labels: Record<LinkPart, string> = {
    hooks: t('Hooks'),
    mcp: t('MCP server'),
    instructions: t('Instructions'),
  };
  return parts.map((part) => labels[part]).join(', ');
}
