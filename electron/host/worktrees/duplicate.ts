import type { AgentId } from '../../api/model/agents.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { copiesElsewhere, newSegment } from '../../pickles/run/switching.ts';
import type { Segment } from '../../store/pickles.ts';
import { endOf, endOfSegment, stayingIn } from '../../store/segments.ts';
import type { Core } from '../core.ts';

/** The source's sessions are only read, as far as they go now. The new one begins with a brief of them. */
function segmentsWithBrief({ record: { segments, cwd }, state }: Pickle, agent: AgentId): Segment[] {
  const { rows, transcript } = state;
  const used = transcript?.rows.length ? segments : segments.slice(0, -1);
  const borrowed = used.map((segment, index) => ({
    ...stayingIn(cwd, segment),
    borrowed: true,
    until: index === segments.length - 1 ? endOf(rows) : endOfSegment(rows, index),
  }));
  return [...borrowed, newSegment(agent)];
}

export async function duplicateIntoWorktree(
  { fleet, worktrees }: Core,
  source: Pickle,
  { branch, agent = source.segment.agent }: { branch?: string; agent?: AgentId },
): Promise<Pickle> {
  source.require('duplicateElsewhere');
  const { title, file } = source.summary();
  const isSame = agent === source.segment.agent;
  const isCopied = isSame && file !== null && copiesElsewhere(agent);
  const segments = isCopied ? undefined : segmentsWithBrief(source, agent);
  const choices = isSame ? {} : { model: null, thinkingLevel: null, thinkingLevels: [], mode: null };
  const { pickle } = await worktrees.start(source.record.cwd, { branch, words: title }, (cwd, movedFrom) =>
    fleet.duplicate(source, { cwd, movedFrom, segments, ...choices }),
  );
  return pickle;
}
