// How a Pickle's state looks from outside.
import { actionsOf, requestTitle, titleOf } from '../../agents/kit/describe.ts';
import { carryOnMessage } from '../../agents/kit/preface.ts';
import { agentById, capabilitiesIn } from '../../agents/registry.ts';
import { phrase, say, t } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { CardState, Model, PickleSummary, Problem } from '../../api/model/pickle.ts';
import type { Row } from '../../api/model/session.ts';
import { shortTitle } from '../../api/wording/titles.ts';
import { excerpt, folderName } from '../../api/wording/words.ts';
import { worktreeLabel } from '../../api/wording/worktree-words.ts';
import { currentSegment, type PickleRecord, sourcesOfCopies } from '../../store/pickles.ts';
import { isPaused } from '../queue/queue.ts';
import { standingOf } from './standing.ts';
import { isUnfinished, missesFile, type PickleState, statusOf } from './state.ts';

const PREVIEW_CHARS = 200;

export type Glance = NonNullable<PickleRecord['lastSeen']>;

function previewOf(rows: readonly Row[]): string {
  const said = rows.findLast((row) => 'text' in row && row.kind !== 'thinking');
  return said && 'text' in said ? excerpt(said.text, PREVIEW_CHARS) : '';
}

/** What a tile shows. It is stored, to be shown until the file has been read. */
export function glanceOf(state: PickleState): Glance {
  const { transcript, record, activity, rows } = state;
  const status = statusOf(state);
  const known = record.driven
    ? !state.loaded && record.lastSeen
    : (state.sighting.session ?? record.lastSeen);
  if (known) {
    const { title, updatedAt, actionCount } = known;
    const preview = transcript ? previewOf(rows) : (record.lastSeen?.preview ?? '');
    return {
      title: title ?? folderName(record.cwd),
      status,
      updatedAt,
      actionCount,
      preview: activity.questions[0]?.title ?? preview,
    };
  }
  // The conversation does not hold such a cause.
  const cause = status === 'failed' && record.problem && excerpt(say(record.problem.phrase), PREVIEW_CHARS);
  const keepsTitle = record.segments.length > 1 || missesFile(state);
  return {
    title:
      (keepsTitle ? record.lastSeen?.title : transcript && titleOf(transcript)) ??
      (requestTitle(state.queue[0]?.text ?? '') || (worktreeLabel(record.cwd) ?? folderName(record.cwd))),
    status,
    updatedAt: new Date(
      transcript?.updatedAt ?? record.lastSeen?.updatedAt ?? record.createdAt,
    ).toISOString(),
    actionCount: actionsOf(rows).length,
    preview: activity.questions[0]?.title ?? (cause || previewOf(rows)),
  };
}

export function summaryOf(state: PickleState): PickleSummary {
  const { record, queue, sighting } = state;
  const { id, cwd, archived, role, driven, kept, position, unread, notify, report, continuedFrom } = record;
  const { agent, nativeId, file, written, ownsFile } = currentSegment(record);
  const glance = glanceOf(state);
  const [question] = state.activity.questions;
  const exists = driven && state.loaded ? state.transcript !== null : written && !sighting.gone;
  return {
    ...{
      id,
      agent,
      nativeId,
      ...glance,
      ...standingOf(state, glance),
      title: record.title ?? shortTitle(glance.title),
      cwd,
      file: exists ? file : null,
    },
    ...{ archived, role, driven, kept, ownsFile, position, unread, notify, report, continuedFrom },
    copyOf: record.pastOf?.isCopy ? record.pastOf.id : null,
    capabilities: capabilitiesIn({ agent, nativeId }),
    earlier: record.segments
      .slice(0, -1)
      .map((segment) => ({ agent: segment.agent, nativeId: segment.nativeId })),
    question: question ? { id: question.id, kind: question.kind } : null,
    elsewhere: driven ? state.elsewhere : isBusy(glance.status),
    queued: queue.length,
    queuePaused: isPaused(queue),
    conflict: state.conflicts.length > 0,
  };
}

function problemOf(state: PickleState): Problem | null {
  const { record, sighting } = state;
  const { agent, file } = currentSegment(record);
  if (!record.driven) {
    const deleted = phrase('{{agent}} has deleted this session’s transcript. Its checkpoints remain.', {
      agent: AGENT_NAMES[agent],
    });
    return sighting.gone ? { kind: 'file-gone', phrase: deleted } : sighting.unreadable;
  }
  // A turn that went with the file cannot be retried.
  if (!missesFile(state) || (record.problem && !record.problem.midTurn)) return record.problem;
  const gone = agentById(agent)?.runner?.sessionIsFile
    ? phrase('The session file {{file}} is gone. A new message starts a fresh conversation.', {
        file: file ?? '',
      })
    : phrase('{{agent}} no longer has this session. A new message starts a fresh conversation.', {
        agent: AGENT_NAMES[agent],
      });
  return { kind: 'file-gone', phrase: gone };
}

/** All that a file says of a model is its name. */
function recordedModel({ transcript }: PickleState): Model | null {
  const id = transcript?.model;
  return id ? { provider: transcript.driving?.model?.provider ?? '', id, name: id, contextWindow: 0 } : null;
}

/** Null where the sessions' own figures are not the whole of it. */
function recordedCost({ record, earlier, transcript }: PickleState): number | null {
  if (sourcesOfCopies(record).length > 0) return null;
  return earlier.cost ? earlier.cost + (transcript?.cost ?? 0) : (transcript?.cost ?? null);
}

export function cardOf(state: PickleState): Omit<CardState, 'draft' | 'pinned'> {
  const { record, transcript, sending, contextTokens, gitBranch, conflicts } = state;
  const { questions, retrying, statusLines } = state.activity;
  const asksTrust = state.activity.asksTrust || record.problem?.kind === 'untrusted';
  const { thinkingLevels, resumeAt, filesRestored } = record;
  return {
    ...{ retrying, asksTrust, thinkingLevels, contextTokens, gitBranch, conflicts, resumeAt, filesRestored },
    queue: state.queue.map((item) => {
      const isSending = item.id === sending?.id;
      const text = item.text === carryOnMessage() ? t('Carry on with the unfinished turn.') : item.text;
      return { ...item, text, sending: isSending, underWay: isSending && !sending.asSteer };
    }),
    questions: [...questions],
    problem: problemOf(state),
    unfinished: isUnfinished(state),
    model: record.model ?? recordedModel(state),
    thinkingLevel: record.thinkingLevel ?? transcript?.driving?.thinkingLevel ?? null,
    mode: record.mode ?? null,
    modes: record.modes ?? [],
    cost: recordedCost(state),
    extensionLines: Object.values(statusLines).flat(),
    limitResetsAt: transcript?.limitResetsAt ?? null,
  };
}
