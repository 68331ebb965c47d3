import { basename, join } from 'node:path';
import { contentsOf, fileSource, filesIn, foldersIn } from '../kit/files/discovery.ts';
import { asString } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, Presence, SessionAddress } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { filesUnder, sideObject } from '../kit/files/side-files.ts';
import { ClaudeLog, SUBAGENT_PREFIX } from './read/log.ts';

/** A few 1.0 releases kept their files under the XDG folder. */
function claudeFolders({ env, home }: Places): string[] {
  if (env.CLAUDE_CONFIG_DIR) return [env.CLAUDE_CONFIG_DIR];
  return [join(home, '.claude'), join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude')];
}

function roots(places: Places): string[] {
  return claudeFolders(places).map((folder) => join(folder, 'projects'));
}

function logsOf(project: string): string[] {
  const { files, folders } = contentsOf(project, '.jsonl');
  const subagents = folders
    .flatMap((session) => filesUnder(join(session, 'subagents'), '.jsonl', 2))
    .filter((file) => basename(file).startsWith(SUBAGENT_PREFIX));
  return files.concat(subagents);
}

/** A killed process leaves its file behind, so the newest one speaks for the session. */
function presence({ nativeId }: SessionAddress, places: Places): Presence | null {
  const [newest] = claudeFolders(places)
    .flatMap((folder) => filesIn(join(folder, 'sessions'), '.json'))
    .filter((file) => /^[1-9]\d*\.json$/.test(basename(file)))
    .map((file) => ({ file, state: sideObject(file) }))
    .filter(({ state }) => state.sessionId === nativeId)
    .map(({ file, state }) => ({ file, state, at: fileSource('claude-code', file)?.modifiedAt ?? 0 }))
    .sort((a, b) => b.at - a.at);
  if (!newest) return null;
  return { pid: Number(basename(newest.file, '.json')), waiting: newest.state.status === 'waiting' };
}

export const claudeCode: Agent = {
  ...labelOf('claude-code'),
  programs: ['claude'],
  launch: [withPrompt('claude')],
  hooks,
  roots,
  discover: (places) =>
    roots(places)
      .flatMap(foldersIn)
      .flatMap(logsOf)
      .flatMap((file) => fileSource('claude-code', file) ?? []),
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
  resume: ({ nativeId }) => ['claude', '--resume', nativeId],
  presence,
};
