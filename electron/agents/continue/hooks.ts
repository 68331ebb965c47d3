// Continue loads hooks but never fires them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mcpServer, OUR_FILE_MARK, pointerIn } from '../kit/hooks/config-entries.ts';
import { type AgentHooks, OUR_NAME, type ConfigEntry, type InstallScope } from '../kit/hooks/hooks.ts';

function folderOf({ project, places }: InstallScope): string {
  return project
    ? join(project, '.continue')
    : places.env.CONTINUE_GLOBAL_DIR || join(places.home, '.continue');
}

/** The one in use, then the other. A config.yaml of our making would name no model. */
function servers(scope: InstallScope): [ConfigEntry, ConfigEntry] {
  const value = { name: OUR_NAME, ...mcpServer(scope) };
  const file = join(folderOf(scope), 'config.yaml');
  const item: ConfigEntry = { part: 'mcp', file, kind: 'yaml-item', key: 'mcpServers', value };
  const block: ConfigEntry = {
    part: 'mcp',
    file: join(folderOf(scope), 'mcpServers', `${OUR_NAME}.yaml`),
    kind: 'whole-file',
    text: `# ${OUR_FILE_MARK}.\nname: ${OUR_NAME}\nversion: 1.0.0\nschema: v1\nmcpServers:\n  - ${JSON.stringify(value)}\n`,
  };
  return existsSync(file) ? [item, block] : [block, item];
}

export const hooks: AgentHooks = {
  entries: (scope) => [servers(scope)[0], pointerIn(join(folderOf(scope), 'rules', `${OUR_NAME}.md`), scope)],
  formerEntries: (scope) => [servers(scope)[1]],
};
