import { basename, dirname, extname, join } from 'node:path';
import { filesIn, foldersIn } from '../../kit/files/discovery.ts';
import type { Places } from '../../agent.ts';
import { editorUserFolder } from '../../kit/files/editors.ts';
import { statOf } from '../../kit/files/stamps.ts';

const TRANSCRIPTS = 'agent-transcripts';
const STORE = 'store.db';

export function editorDatabase(places: Places): string {
  return join(editorUserFolder('Cursor', places), 'globalStorage', 'state.vscdb');
}

/** Chats follow the variables while transcripts can stay in the home folder, so all are searched. */
function cliFolders({ env, home }: Places, name: string): string[] {
  const xdg = env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, 'cursor');
  const homes = new Set([env.CURSOR_CONFIG_DIR, xdg, join(home, '.cursor')]);
  return [...homes].flatMap((folder) => (folder ? join(folder, name) : []));
}

export const chatFolders = (places: Places): string[] => cliFolders(places, 'chats');
export const projectFolders = (places: Places): string[] => cliFolders(places, 'projects');

export const isStore = (file: string): boolean => basename(file) === STORE;
export const isTranscript = (file: string): boolean => /\.(jsonl|txt)$/.test(file);
export const chatIdOf = (file: string): string =>
  isStore(file) ? basename(dirname(file)) : basename(file, extname(file));

const isFile = (path: string): boolean => statOf(path)?.isFile() === true;

export function stores(places: Places, id?: string): string[] {
  return chatFolders(places)
    .flatMap(foldersIn)
    .flatMap((workspace) => (id ? join(workspace, id) : foldersIn(workspace)))
    .map((chat) => join(chat, STORE))
    .filter(isFile);
}

/** A chat that spans the change of format has both kinds of transcript. */
export const jsonLinesFirst = (a: string, b: string): number => extname(a).localeCompare(extname(b));

export function transcripts(places: Places, id?: string): string[] {
  const folders = projectFolders(places)
    .flatMap(foldersIn)
    .map((project) => join(project, TRANSCRIPTS));
  if (id)
    return folders
      .flatMap((all) => [all, join(all, id)].map((one) => join(one, `${id}.jsonl`)))
      .filter(isFile);
  const files = folders
    .flatMap((all) => [all, ...foldersIn(all).flatMap((chat) => [chat, join(chat, 'subagents')])])
    .flatMap((folder) => filesIn(folder, '').filter(isTranscript));
  return files.sort(jsonLinesFirst);
}

export function projectOf(transcript: string): string {
  return dirname(transcript.slice(0, transcript.lastIndexOf(TRANSCRIPTS) + TRANSCRIPTS.length));
}

export function parentOf(transcript: string): string | null {
  const folder = dirname(transcript);
  return basename(folder) === 'subagents' ? basename(dirname(folder)) : null;
}
