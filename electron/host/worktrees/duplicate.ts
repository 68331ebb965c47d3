import { runnerOf } from '../../agents/registry.ts';
import type { AgentId } from '../../api/model/agents.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { newSegment } from '../../pickles/run/switching.ts';
import { CurationTable } from '../../store/curation.ts';
import { type Segment, sessionIdOf } from '../../store/pickles.ts';
import { endOf, endOfSegment } from '../../store/segments.ts';
import type { Core } from '../core.ts';

/** The conversation is full of paths in the checkout that it came from, which the agent would go on using. */
function movedNote(from: string): string {
  return `You now work in a git worktree of your own, your current folder. Change nothing in ${from}: its paths above mean the same files here, as last committed.`;
}

/** The source's sessions are only read, as far as they go now. The new one begins with a brief of them. */
function segmentsWithBrief({ record: { segments }, state: { rows } }: Pickle, agent: AgentId): Segment[] {
  const borrowed = segments.map((segment, index) => ({
    ...segment,
    borrowed: true,
    until: index === segments.length - 1 ? endOf(rows) : endOfSegment(rows, index),
  }));
  return [...borrowed, newSegment(agent)];
}

export async function duplicateIntoWorktree(
  { fleet, store, worktrees }: Core,
  source: Pickle,
  { branch, agent = source.segment.agent }: { branch?: string; agent?: AgentId },
): Promise<Pickle> {
  source.require('duplicateElsewhere');
  const { title, file } = source.summary();
  const { capabilities, takesStandingNote } = runnerOf(source.segment.agent);
  const isSame = agent === source.segment.agent;
  // Only a brief or a standing note can tell the agent that it has moved.
  const isCopied = isSame && file !== null && capabilities.duplicate && takesStandingNote;
  const segments = isCopied ? undefined : segmentsWithBrief(source, agent);
  const choices = isSame ? {} : { model: null, thinkingLevel: null, thinkingLevels: [], mode: null };

  const { pickle } = await worktrees.start(source.record.cwd, { branch, words: title }, async (cwd, from) => {
    const copy = await fleet.duplicate(source, { cwd, segments, ...choices });
    await fleet.keepIf(copy, () => {
      store.writeDurably(() =>
        new CurationTable(store.db).remember(sessionIdOf(copy.segment), movedNote(from)),
      );
      return copy.pinnedChanged();
    });
    return copy;
  });
  return pickle;
}
