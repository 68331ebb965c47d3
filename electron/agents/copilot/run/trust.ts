// In a terminal Copilot asks before it loads a folder's hooks. Over ACP it runs them unasked, and no flag stops that.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, parseObject } from '../../../base/json.ts';
import { withAncestors } from '../../../base/paths.ts';
import { sideText } from '../../kit/files/side-files.ts';
import { UntrustedFolder } from '../../runner.ts';

/** Each can name a program to run, or a plug-in that does. */
const OWN_CODE = [
  ...['hooks', 'extensions', 'lsp.json', 'copilot/settings.json', 'copilot/settings.local.json'].map((name) =>
    join('.github', name),
  ),
  ...['settings.json', 'settings.local.json'].map((name) => join('.claude', name)),
];

export function requireTrust(cwd: string, copilotFolder: string): void {
  const above = withAncestors(realpathSync(cwd));
  const top = above.findIndex((folder) => existsSync(join(folder, '.git')));
  const found = above
    .slice(0, Math.max(top, 0) + 1)
    .flatMap((folder) => OWN_CODE.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (found === undefined) return;
  // Copilot puts lines of comment at the top.
  const config = parseObject(sideText(join(copilotFolder, 'config.json')).replace(/^\s*\/\/.*/gm, ''));
  const trusted = [asObject(config).trustedFolders].flat();
  if ([...above, ...withAncestors(cwd)].some((folder) => trusted.includes(folder))) return;
  throw new UntrustedFolder(
    'Copilot CLI would load {{path}} without asking, and that can run code. To allow it, press Trust on the card, or run “copilot” there in a terminal and trust the folder for future sessions.',
    { path: found },
  );
}
