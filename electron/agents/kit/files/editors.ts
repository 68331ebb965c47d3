// Where VS Code and the editors built on it keep their data.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Places } from '../../agent.ts';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];
const REMOTE_SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscode-remote', '.cursor-server'];

export function editorUserFolder(editor: string, { home, platform, env }: Places): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', editor, 'User');
  if (platform === 'win32') return join(env.APPDATA || join(home, 'AppData', 'Roaming'), editor, 'User');
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), editor, 'User');
}

/** An extension's storage in every editor that may host it. */
export function extensionFolders(extension: string, places: Places): string[] {
  return [
    ...EDITORS.map((editor) => editorUserFolder(editor, places)),
    ...REMOTE_SERVERS.map((server) => join(places.home, server, 'data', 'User')),
  ].map((user) => join(user, 'globalStorage', extension));
}

/** Editors name a folder by its path or by a URI. Null for one on another machine. */
export function localPath(pathOrUri: unknown): string | null {
  if (typeof pathOrUri !== 'string' || !pathOrUri) return null;
  if (!/^[a-z][\w+-]+:\/\//i.test(pathOrUri)) return pathOrUri;
  try {
    return fileURLToPath(pathOrUri, { windows: /^file:\/\/(\/[a-z](:|%3A)|[^/])/i.test(pathOrUri) });
  } catch {
    return null;
  }
}
