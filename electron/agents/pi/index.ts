import { join } from 'node:path';
import { fileSource, filesIn, foldersIn } from '../kit/files/discovery.ts';
import { asString } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places } from '../agent.ts';
import { sideObject } from '../kit/files/side-files.ts';
import { isSpareCopy, withCopyMark } from '../kit/files/sync-copies.ts';
import { withPrompt } from '../kit/launch.ts';
import { expandHome, piFolder } from './folder.ts';
import { hooks } from './hooks.ts';
import { PiLog } from './read/log.ts';
import { piRunner } from './run/runner.ts';

function roots(places: Places): string[] {
  const { sessionDir } = sideObject(join(piFolder(places), 'settings.json'));
  const chosen = [places.env.PI_CODING_AGENT_SESSION_DIR, asString(sessionDir)];
  const folders = chosen.flatMap((folder) => (folder ? join(expandHome(folder, places)) : []));
  return [...new Set([join(piFolder(places), 'sessions'), ...folders])];
}

export const pi: Agent = {
  ...labelOf('pi'),
  programs: ['pi'],
  launch: [withPrompt('pi')],
  hooks,
  runner: piRunner,
  roots,
  discover: (places) =>
    roots(places)
      .flatMap((root) => [root, ...foldersIn(root)])
      .flatMap((folder) => filesIn(folder, '.jsonl'))
      .flatMap((file) => fileSource('pi', file) ?? [])
      .filter((source) => !isSpareCopy(source)),
  endsInTimestamp: true,
  open(source) {
    const tail = new JsonlTail(source.file, () => new PiLog());
    return withCopyMark(source.file, { read: async () => (await tail.read()).transcript() });
  },
  resume: ({ file }) => ['pi', '--session', file],
};
