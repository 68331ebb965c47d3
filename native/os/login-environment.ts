import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import { addAbortSignal } from 'node:stream';

const DEADLINE_MS = 10_000;
const [MARK, SEPARATOR] = ['_PICKLE_ENVIRONMENT_', '_PICKLE_VARIABLE_'];
/** A value may have several lines, and an older Mac has no `env -0`. */
const LISTER = `BEGIN { print "${MARK}"; for (name in ENVIRON) printf "%s=%s${SEPARATOR}", name, ENVIRON[name]; print "${MARK}" }`;
/** One command, so that any shell can run it and no prompt's hook prints within it. */
const PROBE = `/bin/sh -c 'command -p awk "$PICKLE_LISTER"'`;
/** These keep Oh My Zsh from updating itself or starting tmux. */
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTARTED: 'true', ZSH_TMUX_AUTOSTART: 'false' };

/** Ours, and the probe's own. */
const NOT_ADOPTED = /^(PICKLE_.*|ELECTRON_RUN_AS_NODE|PWD|OLDPWD|SHLVL|_|AWK(LIB)?PATH)$/;

function loginShell(): string {
  try {
    return userInfo().shell ?? '';
  } catch {
    // The system may have no entry for an account that is kept on a server.
    return process.env.SHELL ?? '';
  }
}

/** It gives a profile's question no input to wait for, and does not wait for the jobs that a profile leaves running. */
async function listingOf(shell: string, signal: AbortSignal): Promise<string> {
  // The C shells take `-l` only on its own, and know a login by their name.
  const isCShell = /\/t?csh$/.test(shell);
  const { stdout } = spawn(shell, [isCShell ? '-ic' : '-ilc', PROBE], {
    argv0: isCShell ? '-csh' : shell,
    env: { ...process.env, ...QUIET, PICKLE_LISTER: LISTER },
    stdio: ['ignore', 'pipe', 'ignore'],
    signal,
    // An interactive shell ignores SIGTERM.
    killSignal: 'SIGKILL',
  }).on('error', () => undefined);
  let output = '';
  for await (const chunk of addAbortSignal(signal, stdout.setEncoding('utf8'))) {
    const [, listing = '', rest] = (output += String(chunk)).split(`${MARK}\n`);
    if (rest !== undefined) return listing;
  }
  throw new Error(`${shell} listed no environment.`);
}

/**
 * An app started from Finder or a launcher has a bare PATH, the system's SSH agent and none of the person's
 * API keys, so the login shell's values win. One started from a terminal has the environment that they meant.
 */
export async function adoptLoginEnvironment(): Promise<void> {
  if (process.env.TERM || process.platform === 'win32') return;
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const listing = await listingOf(loginShell(), signal)
    .catch(() => listingOf(process.platform === 'darwin' ? '/bin/zsh' : '/bin/bash', signal))
    .catch(() => '');
  for (const entry of listing.split(SEPARATOR)) {
    const [, name, value] = /^(\w+)=([^]*)/.exec(entry) ?? [];
    if (name && !NOT_ADOPTED.test(name) && !(name in QUIET)) process.env[name] = value;
  }
}
