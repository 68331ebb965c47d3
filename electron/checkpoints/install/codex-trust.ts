// Codex runs a hook only once the person has trusted it as it is written. We read its record, and never write it.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import type { Places } from '../../agents/agent.ts';
import { codexFolder } from '../../agents/codex/folder.ts';
import { INTERRUPT_TIMEOUT_SECONDS } from '../../agents/codex/hooks.ts';
import { realFolder } from '../../base/paths.ts';
import { asObject, asObjects, type JsonObject } from '../../base/json.ts';
import { OUR_COMMAND } from './json-entries.ts';

/** What Codex allows these events, whatever we write. */
const TIMEOUTS: Record<string, number> = { interrupt: INTERRUPT_TIMEOUT_SECONDS, session_end: 1 };

const textOf = (file: string): string => new TextDecoder().decode(readFileSync(file));

/** Codex hashes its own reading of the entry, with the keys in order. */
function hashOf(event: string, { matcher }: JsonObject, { command, timeout }: JsonObject): string {
  const hook = { async: false, command, timeout: TIMEOUTS[event] ?? timeout, type: 'command' };
  const entry = JSON.stringify({ event_name: event, hooks: [hook], matcher });
  return `sha256:${createHash('sha256').update(entry).digest('hex')}`;
}

/** By `event:group:hook`. Codex does not start with settings that it cannot read, so those trust nothing. */
function statesFor(hooksFile: string, places: Places): Map<string, JsonObject> {
  let settings: JsonObject;
  try {
    settings = parseToml(textOf(join(codexFolder(places), 'config.toml')));
  } catch {
    return new Map();
  }
  const real = (file: string): string => join(realFolder(dirname(file)), basename(file));
  return new Map(
    Object.entries(asObject(asObject(settings.hooks).state)).flatMap(([key, state]) => {
      const [, file = '', place = ''] = /^(.*):(\w+:\d+:\d+)$/.exec(key) ?? [];
      return real(file) === real(hooksFile) ? [[place, asObject(state)]] : [];
    }),
  );
}

/** `firedAt`: a hook that ran after the file was written outweighs our copy of Codex's hash, which may change. */
export function isTrustedByCodex(hooksFile: string, places: Places, firedAt: number): boolean {
  const states = statesFor(hooksFile, places);
  const hasRun = firedAt > statSync(hooksFile).mtimeMs;
  const { hooks } = asObject(parseJson(textOf(hooksFile)));
  return Object.entries(asObject(hooks)).every(([name, groups]) => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return asObjects(groups).every((group, groupIndex) =>
      asObjects(group.hooks).every((hook, hookIndex) => {
        if (!OUR_COMMAND.test(String(hook.command))) return true;
        const { trusted_hash: hash, enabled } = states.get(`${event}:${groupIndex}:${hookIndex}`) ?? {};
        return enabled !== false && hash !== undefined && (hasRun || hash === hashOf(event, group, hook));
      }),
    );
  });
}
