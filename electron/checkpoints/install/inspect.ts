// How each agent's link stands: in its files, not in what we remember of them.
import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { parse } from 'jsonc-parser';
import { launcherIn } from '../../../native/os/launcher.ts';
import { sideText } from '../../agents/kit/files/side-files.ts';
import type { AgentHooks, ConfigEntry } from '../../agents/kit/hooks/hooks.ts';
import { type AgentLink, LINK_TARGETS } from '../../api/model/checkpoints.ts';
import { causeOf, type Phrase, phrase, phraseOf } from '../../api/language.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { asObject } from '../../base/json.ts';
import { isTrustedByCodex } from './codex-trust.ts';
import { blockedNote } from './install.ts';
import { installedLinks, type SavedLink } from './installed-links.ts';
import { isInPlace, planEdits } from './plan.ts';
import { type LinkContext, installScope, partsOf } from './scope.ts';

const LAUNCH_TIMEOUT_MS = 20_000;

function problemsWith(entries: ConfigEntry[]): Phrase[] {
  try {
    const { edits, blocked } = planEdits(entries, [], new Set());
    const stale = edits.map(({ file }) =>
      phrase('Our entries in {{file}} are missing or out of date.', { file }),
    );
    if (stale.length || blocked.length) return [...stale, ...blocked.map(blockedNote)];
    for (const entry of entries)
      if (entry.kind === 'whole-file' && entry.executable) accessSync(entry.file, constants.X_OK);
    return [];
  } catch (error) {
    return [phraseOf(error)];
  }
}

function goneFolder(folder: string | null): Phrase[] | undefined {
  if (folder === null || existsSync(folder)) return undefined;
  return [
    phrase('{{folder}} does not exist. Link it again where it is now, or remove this link.', { folder }),
  ];
}

function offSwitchesIn(entries: ConfigEntry[], { switchedOffBy }: AgentHooks): Phrase[] {
  return entries.flatMap(({ part, file }) => {
    const setting = part === 'hooks' && switchedOffBy?.(asObject(parse(sideText(file))));
    return setting ? phrase('No hook runs, because of {{setting}} in {{file}}.', { setting, file }) : [];
  });
}

function inspect(context: LinkContext, { mcp, ...link }: SavedLink, isInstalled: boolean): AgentLink {
  const { agent, project } = link;
  const { name, hooks } = DESCRIPTORS[agent];
  const scope = installScope(context, agent, project);
  const entries = hooks.entries(scope).filter(({ part }) => mcp || part !== 'mcp');
  const outdated = isInstalled && hooks.outdatedHooks?.(scope);
  const due = outdated && isInPlace(outdated) ? entries.filter(({ part }) => part !== 'hooks') : entries;
  const problems = isInstalled
    ? (goneFolder(project) ?? [...problemsWith(due), ...offSwitchesIn(entries, hooks)])
    : [];
  const fired = context.db
    .prepare<[string], { event: string; at: number }>(
      'SELECT event, at FROM hook_firings WHERE agent = ? ORDER BY at DESC',
    )
    .all(agent);
  const state = !isInstalled ? 'absent' : problems.length ? 'broken' : 'linked';
  const isUntrusted =
    state === 'linked' &&
    agent === 'codex' &&
    entries.some(
      ({ part, file }) => part === 'hooks' && !isTrustedByCodex(file, context.places, fired[0]?.at ?? 0),
    );
  if (isUntrusted)
    problems.push(
      phrase(
        'Codex skips our hooks until they are trusted and switched on. Start it and answer “Hooks need review”.',
      ),
    );
  return {
    ...link,
    name,
    state: isUntrusted ? 'untrusted' : state,
    parts: partsOf({ ...hooks, entries: () => entries }, scope),
    problems,
    fired: fired.map(({ event, at }) => ({ event, at: new Date(at).toISOString() })),
  };
}

/** For each agent its link for every project, installed or not, and then those for single projects. */
export function agentLinks(context: LinkContext): AgentLink[] {
  const installed = installedLinks(context.db);
  return LINK_TARGETS.flatMap((agent) => {
    const own = installed.filter((link) => link.agent === agent).map((link) => inspect(context, link, true));
    const isGlobal = own.some(({ project }) => project === null);
    return isGlobal
      ? own
      : [inspect(context, { agent, project: null, mode: 'smart', mcp: true }, false), ...own];
  });
}

/** Runs the launcher as an agent started from the Finder would, with a command that opens the store. */
export async function launcherProblem(dataFolder: string, home: string): Promise<Phrase | null> {
  const launcher = launcherIn(dataFolder);
  try {
    await promisify(execFile)(launcher, ['gain'], {
      cwd: dataFolder,
      env: { PATH: '/usr/bin:/bin', HOME: home, PICKLE_HOME: dataFolder },
      timeout: LAUNCH_TIMEOUT_MS,
    });
    return null;
  } catch (error) {
    const lines = causeOf(error).trim().split('\n');
    return phrase(
      'Hooks cannot start Pickle HUD through {{launcher}} ({{cause}}). Open the app, or run “pickle init” again.',
      {
        launcher,
        cause: lines.find((line) => line.startsWith('Error')) ?? lines.at(-1) ?? '',
      },
    );
  }
}
