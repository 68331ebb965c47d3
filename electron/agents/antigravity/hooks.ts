import { join } from 'node:path';
import { payloadReader } from '../kit/hooks/payload.ts';
import { byEvent, mcpServer, pointerIn, serverIn } from '../kit/hooks/config-entries.ts';
import { type AgentHooks, OUR_NAME, type ConfigEntry } from '../kit/hooks/hooks.ts';

// Whatever a hook before a tool prints is taken for a decision, so commands go through `pickle run`.
const EVENTS = ['PreInvocation', 'Stop'];

const read = payloadReader([], () => ({ status: 'ended', output: '' }));

export const hooks: AgentHooks = {
  read(payload, event) {
    const parsed = read(payload, event);
    return { ...parsed, carriesFirstNote: parsed.name === 'PreInvocation' };
  },
  inject: (note) => ({ injectSteps: [{ ephemeralMessage: note }] }),
  entries(scope) {
    const { project, places } = scope;
    const config = join(places.home, '.gemini', 'config');
    const events: ConfigEntry = {
      part: 'hooks',
      file: join(project ? join(project, '.agents') : config, 'hooks.json'),
      kind: 'json-hooks',
      path: [OUR_NAME],
      entries: byEvent(EVENTS, (event) => ({ type: 'command', command: scope.hook(event) })),
    };
    if (project) return [events, pointerIn(join(project, '.agents', 'rules', `${OUR_NAME}.md`), scope)];
    return [
      events,
      serverIn(join(config, 'mcp_config.json'), mcpServer(scope)),
      pointerIn(join(places.home, '.gemini', 'GEMINI.md'), scope),
    ];
  },
};
