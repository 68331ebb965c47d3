const DEADLINE_MS = 5000;

/** Ours, the probing shell's own, and those that `shell-env` sets to keep that shell quiet. */
const NOT_ADOPTED =
  /^(PICKLE_.*|ELECTRON_RUN_AS_NODE|PWD|OLDPWD|SHLVL|_|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/**
 * An app started from Finder or a launcher has a bare PATH, the system's SSH agent and none of the person's
 * API keys, so the login shell's values win. One started from a terminal has the environment that they meant.
 */
export async function adoptLoginEnvironment(): Promise<void> {
  if (process.env.TERM || process.platform === 'win32') return;
  const { shellEnv } = await import('shell-env');
  const late = new Promise<Record<string, string>>((resolve) => setTimeout(resolve, DEADLINE_MS, {}).unref());
  for (const [name, value] of Object.entries(await Promise.race([shellEnv(), late]))) {
    // `shell-env` reads only the first line of a value.
    const isCutShort = process.env[name]?.startsWith(`${value}\n`);
    if (!NOT_ADOPTED.test(name) && !isCutShort) process.env[name] = value;
  }
}
