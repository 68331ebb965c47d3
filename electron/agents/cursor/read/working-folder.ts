// Cursor seldom states a chat's folder, so it is worked out from whatever does.
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, win32 } from 'node:path';
import { foldersIn } from '../../kit/files/discovery.ts';
import { asObject, asObjects, asString } from '../../../base/json.ts';
import { DatabaseListing } from '../../kit/files/database-listing.ts';
import { localPath } from '../../kit/files/editors.ts';
import { sideObject } from '../../kit/files/side-files.ts';
import { type EditorChat, valueAt } from './editor-database.ts';

/** Indexing asks for many chats in a row, and some are in no workspace. */
const RESCAN_AFTER_MS = 2_000;

const workspaceChats = new DatabaseListing((db): unknown[] => {
  const { allComposers, selectedComposerIds } = asObject(valueAt(db, 'ItemTable', 'composer.composerData'));
  return [asObjects(allComposers).map(({ composerId }) => composerId), selectedComposerIds].flat();
});
const scans = new Map<string, { at: number; workspaces: Map<unknown, string> }>();

function workspaceListing(storage: string, chatId: string): string | undefined {
  let scan = scans.get(storage);
  if (!scan || (!scan.workspaces.has(chatId) && Date.now() - scan.at > RESCAN_AFTER_MS)) {
    const entries = foldersIn(storage).flatMap((workspace) =>
      (workspaceChats.list(join(workspace, 'state.vscdb')) ?? []).map((id) => [id, workspace] as const),
    );
    scan = { at: Date.now(), workspaces: new Map(entries) };
    scans.set(storage, scan);
  }
  return scan.workspaces.get(chatId);
}

export function editorChatFolder(
  database: string,
  id: string,
  { chat, header, bubbles }: EditorChat,
): string | null {
  const identifier = asObject(chat.workspaceIdentifier ?? header.workspaceIdentifier);
  const stated = [
    asObject(identifier.uri).fsPath,
    ...bubbles.map((bubble) => asObject(bubble).workspaceProjectDir),
  ];
  const folder = stated.map(localPath).find(Boolean);
  if (folder) return folder;
  const storage = join(dirname(dirname(database)), 'workspaceStorage');
  const workspaceId = asString(header.workspaceId ?? identifier.id);
  const workspace = workspaceId ? join(storage, basename(workspaceId)) : workspaceListing(storage, id);
  return workspace ? localPath(sideObject(join(workspace, 'workspace.json')).folder) : null;
}

const slugOf = (path: string): string =>
  path
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
    .join('-');

function ancestorsOf(path: string): string[] {
  const style = path.startsWith('/') ? posix : win32;
  const found: string[] = [];
  for (let folder = path; style.isAbsolute(folder) && folder !== found.at(-1); folder = style.dirname(folder))
    found.push(folder);
  return found;
}

/** A project's slug fits `/a/b-c` as well as `/a/b/c`, so it can only confirm a folder named elsewhere. */
export function transcriptFolder(
  project: string,
  namedPaths: Iterable<string>,
  known: readonly string[],
): string | null {
  const trusted = asString(sideObject(join(project, '.workspace-trusted')).workspacePath);
  const slug = slugOf(basename(project));
  const fits = (path: string): boolean => slugOf(path) === slug;
  for (const path of namedPaths) {
    const named = path.length < 4096 && ancestorsOf(path).find(fits);
    if (named) return named;
  }
  if (trusted) return trusted;
  const plain = `/${basename(project).replaceAll('-', '/')}`;
  const [only, another] = new Set([...known.filter(fits), ...(existsSync(plain) ? [plain] : [])]);
  return only && !another ? only : null;
}
