// Where Codex keeps its rollouts. A thread has one for its start and another after each rewind.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asString, parseObject } from '../../../base/json.ts';
import type { Places } from '../../agent.ts';
import { filesUnder, sideText, stampOf } from '../../kit/files/side-files.ts';

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const ROLLOUT = /^rollout-(.+)\.(jsonl|jsonl\.zst|json)$/;
const IDS = new RegExp(`(${UUID})(?:_(${UUID}))?$`);

export interface RolloutFile {
  file: string;
  threadId: string;
  /** What a later rollout calls this one. These ids sort by time. */
  segmentId: string;
}

// Both spare each of thousands of readers a pass over what all threads share.
let listed: { folder: string; files: Map<string, string> } | undefined;
let named: { stamp: string; names: Map<unknown, string | undefined> } | undefined;

function codexFolder({ env, home }: Places): string {
  return env.CODEX_HOME || join(home, '.codex');
}

export function roots(places: Places): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(codexFolder(places), name));
}

export function rolloutFile(file: string): RolloutFile {
  const name = ROLLOUT.exec(basename(file))?.[1] ?? basename(file);
  const [, threadId = name, segmentId = threadId] = IDS.exec(name) ?? [];
  return { file, threadId, segmentId };
}

/** A compressed file comes before its plain twin, which is the one still written to. */
function listRollouts(places: Places): RolloutFile[] {
  return roots(places)
    .toReversed()
    .flatMap((root) => filesUnder(root, '', 3))
    .filter((file) => ROLLOUT.test(basename(file)))
    .sort((a, b) => Number(b.endsWith('.zst')) - Number(a.endsWith('.zst')))
    .map(rolloutFile);
}

/** The newest rollout of each thread. */
export function currentRollouts(places: Places): RolloutFile[] {
  const age = ({ threadId, segmentId }: RolloutFile): string => (segmentId === threadId ? '' : segmentId);
  const newest = new Map<string, RolloutFile>();
  for (const rollout of listRollouts(places)) {
    const rival = newest.get(rollout.threadId);
    if (!rival || age(rollout) >= age(rival)) newest.set(rollout.threadId, rollout);
  }
  return [...newest.values()];
}

export function findSegment(segmentId: string, places: Places): string | undefined {
  const folder = codexFolder(places);
  const known = listed?.folder === folder ? listed.files.get(segmentId) : undefined;
  if (known && existsSync(known)) return known;
  listed = {
    folder,
    files: new Map(listRollouts(places).map((rollout) => [rollout.segmentId, rollout.file])),
  };
  return listed.files.get(segmentId);
}

export function threadNames(places: Places): ReadonlyMap<unknown, string | undefined> {
  const index = join(codexFolder(places), 'session_index.jsonl');
  const stamp = `${index}:${stampOf(index)}`;
  if (named?.stamp !== stamp) {
    const entries = sideText(index)
      .split('\n')
      .map((line) => parseObject(line) ?? {});
    named = { stamp, names: new Map(entries.map((entry) => [entry.id, asString(entry.thread_name)])) };
  }
  return named.names;
}
