import { fileSource } from '../kit/files/discovery.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent } from '../agent.ts';
import { isCopyId, isSpareCopy, withCopyMark } from '../kit/files/sync-copies.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { currentRollouts, roots, threadNames } from './read/files.ts';
import { ThreadReader } from './read/thread.ts';
import { codexRunner } from './run/runner.ts';

export const codex: Agent = {
  ...labelOf('codex'),
  programs: ['codex'],
  launch: [withPrompt('codex')],
  hooks,
  runner: codexRunner,
  roots,
  discover(places) {
    const names = threadNames(places);
    return currentRollouts(places).flatMap(({ file, threadId }) => {
      const source = fileSource('codex', file);
      if (!source || isSpareCopy(source)) return [];
      // The name is kept in a file that every thread shares, so only the name itself goes into the stamp.
      return { ...source, stamp: `${source.stamp},${names.get(threadId) ?? ''}` };
    });
  },
  endsInTimestamp: true,
  open: ({ file }, places) => withCopyMark(file, new ThreadReader(file, places)),
  // It opens a thread only by its id, which leads to the original.
  resume: ({ nativeId }) => (isCopyId(nativeId) ? null : ['codex', 'resume', nativeId]),
};
