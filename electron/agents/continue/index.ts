import { basename, join } from 'node:path';
import { fileSource, filesIn } from '../kit/files/discovery.ts';
import { asObject } from '../../base/json.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { WholeJson } from '../kit/files/whole-file.ts';
import { transcriptOf } from './read/history.ts';

const INDEX_FILE = 'sessions.json';

function sessionsFolder({ env, home }: Places): string {
  return join(env.CONTINUE_GLOBAL_DIR || join(home, '.continue'), 'sessions');
}

export const continueAgent: Agent = {
  ...labelOf('continue'),
  programs: ['cn'],
  launch: [withPrompt('cn')],
  hooks,
  roots: (places) => [sessionsFolder(places)],
  discover: (places) =>
    filesIn(sessionsFolder(places), '.json')
      .filter((file) => basename(file) !== INDEX_FILE)
      .flatMap((file) => fileSource('continue', file) ?? []),
  open({ file }) {
    const document = new WholeJson(file);
    return keepingRows(async () => transcriptOf(asObject(await document.read()), basename(file, '.json')));
  },
  // `--resume` takes no id, so a fork is the only way back into a given session.
  resume: ({ nativeId }) => ['cn', '--fork', nativeId],
};
