// Where Codex keeps its rollouts. A thread has one for its start and another after each rewind.
import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { asString, parseObject } from '../../../base/json.ts';
import type { Places, SessionAddress } from '../../agent.ts';
import { contentsOf, filesIn, UUID } from '../../kit/files/discovery.ts';
import { filesUnder, sideText, stampOf } from '../../kit/files/side-files.ts';
import { statOf } from '../../kit/files/stamps.ts';
import { codexFolder } from '../folder.ts';

const ROLLOUT = /(?:^|[\\/])rollout-([^\\/]+)\.(?:jsonl|jsonl\.zst|json)$/;
const IDS = new RegExp(`(${UUID})(?:_(${UUID}))?$`);
/** Folders are named by local dates. */
const ZONE_SLACK_MS = 24 * 60 * 60_000;

export interface RolloutFile {
  file: string;
  threadId: string;
  /** What a later rollout calls this one. These ids sort by time. */
  segmentId: string;
}

// Both spare each of thousands of readers a pass over what all threads share.
let listed: { folder: string; files: Map<string, string> } | undefined;
let named: { stamp: string; names: Map<unknown, string | undefined> } | undefined;

export function roots(places: Places): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(codexFolder(places), name));
}

export function rolloutFile(file: string): RolloutFile {
  const name = ROLLOUT.exec(file)?.[1] ?? basename(file);
  const [, threadId = name, segmentId = threadId] = IDS.exec(name) ?? [];
  return { file, threadId, segmentId };
}

export function newRolloutFile(threadId: string, time: Date, places: Places): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replaceAll(':', '-');
  return join(
    codexFolder(places),
    'sessions',
    ...stamp.slice(0, 10).split('-'),
    `rollout-${stamp}-${threadId}.jsonl`,
  );
}

/** A compressed file comes before its plain twin, which is the one still written to. */
function rolloutsAmong(files: string[]): RolloutFile[] {
  return files
    .filter((file) => ROLLOUT.test(file))
    .sort((a, b) => Number(b.endsWith('.zst')) - Number(a.endsWith('.zst')))
    .map(rolloutFile);
}

export function listRollouts(places: Places): RolloutFile[] {
  return rolloutsAmong(
    roots(places)
      .toReversed()
      .flatMap((root) => filesUnder(root, '', 3)),
  );
}

function age({ threadId, segmentId }: RolloutFile): string {
  return segmentId === threadId ? '' : segmentId;
}

/** Oldest first. */
export function rolloutsOf(threadId: string, places: Places): RolloutFile[] {
  const own = listRollouts(places).filter((rollout) => rollout.threadId === threadId);
  const withoutTwins = new Map(own.map((rollout) => [rollout.segmentId, rollout]));
  return [...withoutTwins.values()].sort((a, b) => age(a).localeCompare(age(b)));
}

/** Those of its thread, oldest first. */
export function rolloutsBefore(file: string, places: Places): RolloutFile[] {
  const own = rolloutFile(file);
  return age(own) ? rolloutsOf(own.threadId, places).filter((one) => age(one) < age(own)) : [];
}

function newestOfEach(rollouts: RolloutFile[]): RolloutFile[] {
  const newest = new Map<string, RolloutFile>();
  for (const rollout of rollouts) {
    const rival = newest.get(rollout.threadId);
    if (!rival || age(rollout) >= age(rival)) newest.set(rollout.threadId, rollout);
  }
  return [...newest.values()];
}

/** The newest rollout of each thread. */
export function currentRollouts(places: Places): RolloutFile[] {
  return newestOfEach(listRollouts(places));
}

/** The files in the folders of `day` (as 2027-01-02) and after. */
function filesSince(day: string, root: string, folder: string = root): string[] {
  const date = relative(root, folder).replaceAll(sep, '-');
  if (date.length > day.length || date < day.slice(0, date.length)) return [];
  const { files, folders } = contentsOf(folder, '');
  return files.concat(folders.flatMap((inner) => filesSince(day, root, inner)));
}

/**
 * Where a thread is now, given where it once was. A rewind's file is begun after the last write to the one
 * before, so this seldom lists more than two days. One that is gone may be compressed or archived.
 */
export function currentRollout({ nativeId, file }: SessionAddress, places: Places): string {
  const [sessions = '', archive = ''] = roots(places);
  const stats = statOf(file);
  const day = stats
    ? new Date(stats.mtimeMs - ZONE_SLACK_MS).toISOString().slice(0, 10)
    : /\d{4}-\d\d-\d\d/.exec(basename(file))?.[0];
  if (!day) return file;
  const near = [...(stats ? [file] : filesIn(archive, '')), ...filesSince(day, sessions)];
  return newestOfEach(rolloutsAmong(near.filter((one) => basename(one).includes(nativeId))))[0]?.file ?? file;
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
