import { resolve } from 'node:path';
import { openInEditor } from '../../../native/os/editor.ts';
import type { EditorMethods } from '../../api/methods/editor.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { Core } from '../core.ts';

export function editorHandlers(core: Core): Handlers<EditorMethods, unknown> {
  const { home, env } = core.places;
  return {
    openInEditor: ({ path, cwd = '', line = 1 }) => {
      const file = path.startsWith('~/') ? resolve(home, path.slice(2)) : resolve(home, cwd, path);
      return openInEditor(file, line, core.settings.editor, env);
    },
  };
}
