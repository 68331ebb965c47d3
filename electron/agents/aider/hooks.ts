// Aider has neither hooks nor MCP, and reads only the instruction files that its settings name.
import { join } from 'node:path';
import { pointerIn } from '../kit/hooks/config-entries.ts';
import { type AgentHooks, OUR_NAME } from '../kit/hooks/hooks.ts';

export const hooks: AgentHooks = {
  entries(scope) {
    const { project, places } = scope;
    const pointer = project ? join(project, 'CONVENTIONS.md') : join(places.home, '.aider', `${OUR_NAME}.md`);
    const file = join(project ?? places.home, '.aider.conf.yml');
    return [
      pointerIn(pointer, scope),
      { part: 'instructions', file, kind: 'yaml-item', key: 'read', value: pointer },
    ];
  },
};
