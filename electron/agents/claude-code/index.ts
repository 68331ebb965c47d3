import { existsSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { contentsOf, fileSource, foldersIn } from '../kit/files/discovery.ts';
import { asNumber, asString } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, Presence, SessionAddress, SessionSource } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { registrationsOf, roots } from './folders.ts';
import { hooks } from './hooks.ts';
import { filesUnder, sideObject } from '../kit/files/side-files.ts';
import { isCopyId, isSpareCopy } from '../kit/files/sync-copies.ts';
import { ClaudeLog, SUBAGENT_PREFIX } from './read/log.ts';
import { claudeRunner } from './run/runner.ts';

function logsOf(project: string): string[] {
  const { files, folders } = contentsOf(project, '.jsonl');
  const subagents = folders
    .flatMap((session) => filesUnder(join(session, 'subagents'), '.jsonl', 2))
    .filter((file) => basename(file).startsWith(SUBAGENT_PREFIX));
  return files.concat(subagents);
}

function sourcesIn(projects: string[]): SessionSource[] {
  return projects
    .flatMap(logsOf)
    .flatMap((file) => fileSource('claude-code', file) ?? [])
    .filter((source) => !isSpareCopy(source));
}

/** A killed process leaves its file behind, so the newest one speaks for the session. */
function presence({ nativeId }: SessionAddress, places: Places): Presence | null {
  const [newest] = registrationsOf(nativeId, places)
    .map((one) => ({ ...one, at: fileSource('claude-code', one.file)?.modifiedAt ?? 0 }))
    .sort((a, b) => b.at - a.at);
  if (!newest) return null;
  const { pid, state } = newest;
  return { pid, waiting: state.status === 'waiting', since: asNumber(state.statusUpdatedAt) };
}

export const claudeCode: Agent = {
  ...labelOf('claude-code'),
  programs: ['claude'],
  launch: [withPrompt('claude')],
  hooks,
  runner: claudeRunner,
  roots,
  discover: (places) => sourcesIn(roots(places).flatMap(foldersIn)),
  discoverAround: (nativeId, places) =>
    sourcesIn(
      roots(places)
        .flatMap(foldersIn)
        .filter((project) => ['.jsonl', ''].some((end) => existsSync(project + sep + nativeId + end))),
    ),
  endsInTimestamp: true,
  open({ file }) {
    const name = basename(file, '.jsonl');
    const tail = new JsonlTail(file, () => new ClaudeLog(name));
    return {
      async read() {
        const transcript = (await tail.read()).transcript();
        if (!transcript?.parentId) return transcript;
        const { description } = sideObject(file.replace(/\.jsonl$/, '.meta.json'));
        return { ...transcript, title: asString(description) ?? null };
      },
    };
  },
  // It knows no copy by id, and without a fork would add the copy's turns to the original.
  resume: ({ nativeId, file }) => [
    'claude',
    '--resume',
    ...(isCopyId(nativeId) ? [file, '--fork-session'] : [nativeId]),
  ],
  presence,
};
