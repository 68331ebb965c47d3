// The server takes its password only from the environment, which commands and MCP servers inherit. A plugin removes it.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyEdits, modify } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { dataFolder } from '../../../../native/os/data-folder.ts';
import { Refusal } from '../../../api/language.ts';
import type { Places } from '../../places.ts';
import { npmVariables } from './npm.ts';

/** Each lists variables for the plugin to remove: the secrets, and those that only the agent's start needs. */
const SECRETS = 'PICKLE_HUD_SECRETS';
const FOR_START = 'PICKLE_HUD_FOR_START';

/**
 * It loads before the server listens, and to remove the password then would leave that open. OpenCode goes on to read
 * its settings and run npm again. Were it not to wait for that, a kill could leave npm's lock in the next start's way.
 * That second time, npm may fetch a plugin from an organization's settings, of which we knew nothing.
 */
const PLUGIN = `export const PickleHudSecrets = async (input) => {
  const forget = (list) => {
    for (const name of [list, ...(process.env[list]?.split(',') ?? [])]) delete process.env[name];
  };
  const listens = () => input.serverUrl.hostname === '127.0.0.1';
  const forgetSecrets = () => (listens() ? forget('${SECRETS}') : setTimeout(forgetSecrets, 5).unref());
  if (process.env.${SECRETS}) forgetSecrets();
  if (listens()) forget('${FOR_START}');
  return {
    async config({ plugin = [] }) {
      const needsNpm = plugin.some((one) => !String(one).startsWith('file:'));
      if (needsNpm && process.env.${FOR_START}?.includes('npm_config_offline')) delete process.env.npm_config_offline;
    },
    'chat.message': async () => forget('${FOR_START}'),
  };
};
`;

function withPlugin(settings: string, file: string, variable: string): string {
  try {
    return applyEdits(settings, modify(settings, ['plugin', -1], pathToFileURL(file).href, {}));
  } catch {
    throw new Refusal('{{variable}} must be a JSON object in which “plugin” is a list.', { variable });
  }
}

/** The variables that give `secrets` to the agent's process alone. `prefix` begins the names of its own. */
export function secretVariables(
  prefix: string,
  secrets: Record<string, string>,
  cwd: string,
  places: Places,
): Record<string, string> {
  const { env } = places;
  const folder = join(dataFolder(env), 'bin');
  const file = join(folder, 'opencode-plugin.js');
  mkdirSync(folder, { recursive: true });
  writeFileAtomic.sync(file, PLUGIN, { fsync: false });

  // These settings are merged with the person's files, and lists of plugins add up.
  const variable = `${prefix}_CONFIG_CONTENT`;
  const settings = withPlugin(env[variable] || '{}', file, variable);
  const npm = npmVariables(prefix, cwd, places);
  const forStart = [...Object.keys(npm), ...(env[variable] ? [] : [variable])];
  // Kilo does not load the plugin again, so it is done with these when its port opens.
  const [atOpening, later] = prefix === 'KILO' ? [forStart, []] : [[], forStart];
  return {
    ...secrets,
    ...npm,
    [variable]: settings,
    [SECRETS]: [...Object.keys(secrets), ...atOpening].join(),
    [FOR_START]: later.join(),
  };
}
