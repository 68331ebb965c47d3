// Continue loads hooks but never fires them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mcpServer, OUR_FILE_MARK, pointerIn } from '../kit/hooks/pieces.ts';
import { type AgentHooks, OUR_NAME, type Piece, type Site } from '../kit/hooks/hooks.ts';

function folderOf({ project, places }: Site): string {
  return project
    ? join(project, '.continue')
    : places.env.CONTINUE_GLOBAL_DIR || join(places.home, '.continue');
}

/** The one in use, then the other. A config.yaml of our making would name no model. */
function servers(site: Site): [Piece, Piece] {
  const value = { name: OUR_NAME, ...mcpServer(site) };
  const file = join(folderOf(site), 'config.yaml');
  const item: Piece = { part: 'mcp', file, kind: 'yaml-item', key: 'mcpServers', value };
  const block: Piece = {
    part: 'mcp',
    file: join(folderOf(site), 'mcpServers', `${OUR_NAME}.yaml`),
    kind: 'whole-file',
    text: `# ${OUR_FILE_MARK}.\nname: ${OUR_NAME}\nversion: 1.0.0\nschema: v1\nmcpServers:\n  - ${JSON.stringify(value)}\n`,
  };
  return existsSync(file) ? [item, block] : [block, item];
}

export const continueHooks: AgentHooks = {
  pieces: (site) => [servers(site)[0], pointerIn(join(folderOf(site), 'rules', `${OUR_NAME}.md`), site)],
  formerPieces: (site) => [servers(site)[1]],
};
