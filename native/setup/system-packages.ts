import { execFileSync, spawnSync } from 'node:child_process';

/** What Electron and the key hook link to. */
export const LIBRARIES = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libxtst6',
  'libxt6',
  'libxrandr2',
];

/** The app starts without these, but has no banners, emoji, trash or links. */
export const EXTRAS = ['libnotify-bin', 'fonts-noto-color-emoji', 'libglib2.0-bin', 'xdg-utils'];

const TEST_TOOLS = [
  ...['xvfb', 'xauth', 'openbox', 'picom', 'dunst', 'dbus-x11', 'fonts-noto-cjk', 'bsdutils', 'tcsh'],
  ...['xdotool', 'xclip', 'xterm', 'x11-utils', 'imagemagick', 'espeak-ng', 'sox', 'git', 'procps', 'tmux'],
];

/** Debian 13 and Ubuntu 24.04 added `t64` to these names. */
const RENAMED = ['libgtk-3-0', 'libasound2', 'libxt6'];

/** Undefined on a system without dpkg. */
function installedPackages(): string[] | undefined {
  const { error, stdout } = spawnSync(
    'dpkg-query',
    ['--show', '--showformat=${db:Status-Status} ${Package}\n'],
    {
      encoding: 'utf8',
    },
  );
  return error ? undefined : (stdout.match(/(?<=^installed ).+/gm) ?? []);
}

export function missingPackages(wanted: string[], installed: string[]): string[] {
  const usesNewNames = installed.some((name) => name.endsWith('t64'));
  return wanted
    .map((name) => (usesNewNames && RENAMED.includes(name) ? `${name}t64` : name))
    .filter((name) => !installed.includes(name));
}

function aptGet(...args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...args], {
    env,
    stdio: ['ignore', 2, 2],
  });
}

/** Installs what is missing as root. Anyone else is told the command, which is an error if any is `required`. */
export function installSystemPackages(required: string[], optional: string[] = []): void {
  const installed = process.platform === 'linux' ? installedPackages() : undefined;
  if (!installed) return;
  const missing = missingPackages([...required, ...optional], installed);
  if (missing.length === 0) return;

  const install = ['install', '-y', '--no-install-recommends', ...missing];
  if (process.getuid?.() === 0) {
    console.error(`Installing ${missing.join(', ')}…`);
    aptGet('update');
    aptGet(...install);
    return;
  }
  const advice = `System packages are missing. Run:\n  sudo apt-get update && sudo apt-get ${install.join(' ')}`;
  if (missingPackages(required, installed).length > 0) throw new Error(advice);
  console.error(advice);
}

export function installTestPackages(): void {
  installSystemPackages([...LIBRARIES, ...EXTRAS, ...TEST_TOOLS]);
}
