// What the index remembers of one source.
import type { SessionSource } from '../../agents/agent.ts';
import type { Phrase } from '../../api/language.ts';
import { type AgentId, type Ending, isOpen, type Quota, type Transcript } from '../../api/model/session.ts';
import { actionsOf, filesChanged, sessionId, titleOf } from '../../agents/kit/describe.ts';
import { asTime } from '../../base/json.ts';

/** Edits before the current turn count as recent for this long. */
const RECENT_EDIT_MS = 10 * 60_000;
const MAX_RECENT_EDITS = 500;
/** Edits are kept only for sessions that may be live. */
const EDITS_KEPT_MS = 60 * 60_000;

export interface SessionFacts {
  id: string;
  nativeId: string;
  /** For a subagent: its parent, and the files that it changed on the parent's behalf. */
  subagent: { parentId: string; parentNativeId: string; filesChanged: string[] } | null;
  title: string | null;
  cwd: string | null;
  model: string | null;
  ending: Ending;
  limitResetsAt: number | null;
  /** The agent was started and left, with nothing asked or done. */
  blank: boolean;
  rowCount: number;
  actionCount: number;
  passageCount: number;
  startedAt: number | null;
  updatedAt: number;
  /** `updatedAt`, or later if we saw the session grow. A file's own time is no evidence: copying renews it. */
  writtenAt: number;
  editedFiles: string[];
  quota?: Quota;
  unknownKinds?: Record<string, number>;
}

export interface Entry {
  agent: AgentId;
  file: string;
  /** The source's stamp when it was read; null after a failure that may pass by itself. */
  stamp: string | null;
  /** After a failed read, what the last good one found. */
  session: SessionFacts | null;
  failure?: Phrase;
  /** See `ProcessProbe.attendedAt`. Stored, so that a command knows of a process that only the host saw. */
  attendedAt?: number;
}

export function entryKey({ agent, key }: SessionSource): string {
  return `${agent}:${key}`;
}

export function agentOfKey(key: string): string {
  return key.slice(0, key.indexOf(':'));
}

function recentEdits({ rows }: Transcript, updatedAt: number): string[] {
  const turn = rows.findLastIndex((row) => row.kind === 'user');
  const recent = rows.filter((row, index) => index > turn || (row.at ?? 0) > updatedAt - RECENT_EDIT_MS);
  return filesChanged(recent).slice(-MAX_RECENT_EDITS);
}

/** Usage is left where a conversation was rewound to its start, and damage may hide one. */
function isBlank({ rows, title, usage, skippedRecords }: Transcript): boolean {
  const onlyNotices = rows.every(({ kind }) => kind === 'system');
  return onlyNotices && title === null && usage.output === 0 && skippedRecords === 0;
}

/** `before` is null for a session that we saw appear, and undefined for one that was found. */
export function factsOf(
  source: SessionSource,
  transcript: Transcript,
  before: SessionFacts | null | undefined,
  passageCount: number,
): SessionFacts {
  const { nativeId, parentId, cwd, model, ending, rows } = transcript;
  const updatedAt = asTime(transcript.updatedAt) ?? Math.floor(source.modifiedAt);
  const grew = before !== undefined && (before?.updatedAt !== updatedAt || before.rowCount !== rows.length);
  const writtenAt = Math.max(updatedAt, grew ? source.modifiedAt : (before?.writtenAt ?? 0));
  const mayBeLive = isOpen(ending) || Date.now() - writtenAt < EDITS_KEPT_MS;
  return {
    id: sessionId(source.agent, nativeId),
    nativeId,
    subagent:
      parentId === null
        ? null
        : {
            parentId: sessionId(source.agent, parentId),
            parentNativeId: parentId,
            filesChanged: filesChanged(rows),
          },
    title: titleOf(transcript),
    cwd,
    model,
    ending,
    limitResetsAt: asTime(transcript.limitResetsAt),
    blank: isBlank(transcript),
    rowCount: rows.length,
    actionCount: actionsOf(rows).length,
    passageCount,
    startedAt: rows[0]?.at ?? null,
    updatedAt,
    writtenAt,
    editedFiles: mayBeLive ? recentEdits(transcript, updatedAt) : [],
    quota: transcript.quota,
    unknownKinds: transcript.unknownKinds,
  };
}
