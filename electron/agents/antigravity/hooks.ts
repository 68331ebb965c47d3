import { join } from 'node:path';
import { payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, mcpServer, pointerIn, serverIn } from '../kit/hooks/pieces.ts';
import { type AgentHooks, OUR_NAME, type Piece } from '../kit/hooks/hooks.ts';

// Whatever a hook before a tool prints is taken for a decision, so commands go through `pickle run`.
const EVENTS = ['PreInvocation', 'Stop'];

const read = payloadReader([], () => ({ status: 'ended', output: '' }));

export const antigravityHooks: AgentHooks = {
  read(payload, event) {
    const parsed = read(payload, event);
    return { ...parsed, carriesFirstNote: parsed.name === 'PreInvocation' };
  },
  inject: (note) => ({ injectSteps: [{ ephemeralMessage: note }] }),
  pieces(site) {
    const { project, places } = site;
    const config = join(places.home, '.gemini', 'config');
    const hooks: Piece = {
      part: 'hooks',
      file: join(project ? join(project, '.agents') : config, 'hooks.json'),
      kind: 'json-hooks',
      path: [OUR_NAME],
      entries: byEvent(EVENTS, (event) => ({ type: 'command', command: site.hook(event) })),
    };
    if (project) return [hooks, pointerIn(join(project, '.agents', 'rules', `${OUR_NAME}.md`), site)];
    return [
      hooks,
      serverIn(join(config, 'mcp_config.json'), mcpServer(site)),
      pointerIn(join(places.home, '.gemini', 'GEMINI.md'), site),
    ];
  },
};
