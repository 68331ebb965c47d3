// Before they load a plugin, they wait until npm has put their plugin library in the settings folders. Ours needs none.
import { basename, join } from 'node:path';
import { withAncestors } from '../../../base/paths.ts';
import { filesIn } from '../../kit/files/discovery.ts';
import { sideText } from '../../kit/files/side-files.ts';
import { OUR_NAME } from '../../kit/hooks/hooks.ts';
import type { Places } from '../../places.ts';

/** Without a network, the wait would take over a minute. */
const IMPATIENT = { npm_config_fetch_retries: '0', npm_config_fetch_timeout: '5000' };
const OFFLINE = { npm_config_offline: 'true' };
const CODE_FOLDERS = ['plugin', 'plugins', 'tool', 'tools'];
const SETTINGS_FILES = ['opencode.json', 'opencode.jsonc'];

/** Whether the person has plugins or tools, which may import the library. It errs towards yes. */
function extendsOpenCode(cwd: string, { env, home }: Places): boolean {
  const above = withAncestors(cwd);
  const global = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
  const folders = [
    env.OPENCODE_CONFIG_DIR || global,
    global,
    ...[home, ...above].map((folder) => join(folder, '.opencode')),
  ];
  const code = folders.flatMap((folder) => CODE_FOLDERS.flatMap((name) => filesIn(join(folder, name), '')));
  const files = [...folders, ...above].flatMap((folder) => SETTINGS_FILES.map((name) => join(folder, name)));
  const settings = [...files, join(global, 'config.json'), env.OPENCODE_CONFIG ?? ''].map(sideText);
  return (
    code.some((file) => basename(file) !== `${OUR_NAME}.js`) ||
    [...settings, env.OPENCODE_CONFIG_CONTENT ?? ''].some((text) => /"plugins?"/.test(text))
  );
}

/** For the start alone. Kilo waits only for a plugin in a settings folder, which ours is not. */
export function npmVariables(prefix: string, cwd: string, places: Places): Record<string, string> {
  const { env } = places;
  // With no plugins there is no wait, and nothing would remove these.
  if (/^(1|true)$/i.test(env[`${prefix}_PURE`] ?? '')) return {};
  const skipsNpm = prefix === 'OPENCODE' && !extendsOpenCode(cwd, places);
  const wanted = Object.entries({ ...IMPATIENT, ...(skipsNpm && OFFLINE) });
  return Object.fromEntries(wanted.filter(([name]) => !env[name]));
}
