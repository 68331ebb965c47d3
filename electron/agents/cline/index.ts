import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileSource, filesIn, foldersIn } from '../kit/files/discovery.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, SessionSource } from '../agent.ts';
import { inEditor, withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { extensionFolders } from '../kit/files/editors.ts';
import { MESSAGES_SUFFIX, openCliSession, sideFilesOf } from './read/cli-session.ts';
import { openIdeTask } from './read/ide-task.ts';

const EXTENSION = 'saoudrizwan.claude-dev';
/** Unless told otherwise, Cline approves every tool. */
const ASK_FIRST = ['--auto-approve', 'false'];

function dataFolder({ env, home }: Places): string {
  return env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
}

function sessionsFolder(places: Places): string {
  return join(places.env.CLINE_SESSION_DATA_DIR || join(dataFolder(places), 'sessions'));
}

/** The JetBrains plugin and the first CLI keep the extension's tasks in the data folder. */
function taskFolders(places: Places): string[] {
  return [dataFolder(places), ...extensionFolders(EXTENSION, places)].map((folder) => join(folder, 'tasks'));
}

function discover(places: Places): SessionSource[] {
  const sessions = foldersIn(sessionsFolder(places))
    .flatMap((folder) => filesIn(folder, MESSAGES_SUFFIX))
    .map((file) => fileSource('cline', file, sideFilesOf(file)));
  const tasks = taskFolders(places)
    .flatMap(foldersIn)
    .map(
      (task) =>
        fileSource('cline', join(task, 'ui_messages.json')) ??
        fileSource('cline', join(task, 'claude_messages.json')),
    );
  return [...sessions, ...tasks].filter((source) => source !== null);
}

function hasExtension(places: Places): boolean {
  return extensionFolders(EXTENSION, places).some((folder) => existsSync(join(folder, 'tasks')));
}

export const cline: Agent = {
  ...labelOf('cline'),
  programs: ['cline'],
  // A session's manifest names its first process for good, even once it is resumed in another.
  daemonArgument: '--cline-hub-daemon',
  launch: [
    withPrompt('cline', ...ASK_FIRST, '-i'),
    { ...inEditor('code', 'AGENTS.md'), isAvailable: hasExtension },
  ],
  hooks,
  roots: (places) => [sessionsFolder(places), ...taskFolders(places)],
  discover,
  open: ({ file }) => (file.endsWith(MESSAGES_SUFFIX) ? openCliSession(file) : openIdeTask(file)),
  resume: ({ file, nativeId }) =>
    file.endsWith(MESSAGES_SUFFIX) ? ['cline', ...ASK_FIRST, '--id', nativeId] : null,
};
