import type { CheckpointMethods } from '../../api/methods/checkpoints.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { agentLinks } from '../../checkpoints/install/inspect.ts';
import { changeLink } from '../../checkpoints/install/install.ts';
import { isPaused, setPaused } from '../../checkpoints/pause.ts';
import type { Library } from '../library.ts';

export function checkpointHandlers({
  store,
  dataFolder,
  places,
}: Library): Handlers<CheckpointMethods, unknown> {
  const context = { db: store.db, dataFolder, places };
  return {
    agentLinks: () => ({ paused: isPaused(store.db), links: agentLinks(context) }),
    changeAgentLink: (request) => changeLink(context, request),
    pauseHooks({ paused }) {
      store.write(() => setPaused(store.db, paused));
      return null;
    },
  };
}
