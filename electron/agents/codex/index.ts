import { fileSource } from '../kit/files/discovery.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent } from '../agent.ts';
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
      // The name is kept in a file that every thread shares, so only the name itself goes into the stamp.
      return source ? { ...source, stamp: `${source.stamp},${names.get(threadId) ?? ''}` } : [];
    });
  },
  endsInTimestamp: true,
  open: ({ file }, places) => new ThreadReader(file, places),
  resume: ({ nativeId }) => ['codex', 'resume', nativeId],
};
