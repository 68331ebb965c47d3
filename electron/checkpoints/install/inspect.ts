// How each agent's link stands: in its files, not in what we remember of them.
import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { promisify } from 'node:util';
import type { Piece } from '../../agents/kit/hooks/hooks.ts';
import { type AgentLink, LINK_TARGETS } from '../../api/model/checkpoints.ts';
import { LINK_NAMES } from '../../api/wording/checkpoint-words.ts';
import { causeOf, type Phrase, phrase, phraseOf } from '../../api/language.ts';
import { AGENT_HOOKS } from '../hooks/registry.ts';
import { isTrustedByCodex } from './codex-trust.ts';
import { blockedNote } from './install.ts';
import { type InstalledLink, installedLinks } from './ledger.ts';
import { isInPlace, planEdits } from './plan.ts';
import { launcherIn, type LinkContext, siteOf } from './site.ts';

const LAUNCH_TIMEOUT_MS = 20_000;

function problemsWith(pieces: Piece[]): Phrase[] {
  try {
    const { edits, blocked } = planEdits(pieces, [], new Set());
    const stale = edits.map(({ file }) =>
      phrase('Our entries in {{file}} are missing or out of date.', { file }),
    );
    if (stale.length || blocked.length) return [...stale, ...blocked.map(blockedNote)];
    for (const piece of pieces)
      if (piece.kind === 'whole-file' && piece.executable) accessSync(piece.file, constants.X_OK);
    return [];
  } catch (error) {
    return [phraseOf(error)];
  }
}

function inspect(context: LinkContext, link: InstalledLink, isInstalled: boolean): AgentLink {
  const { agent, project } = link;
  const site = siteOf(context, agent, project);
  const pieces = AGENT_HOOKS[agent].pieces(site);
  const outdated = isInstalled && AGENT_HOOKS[agent].outdatedHooks?.(site);
  const due = outdated && isInPlace(outdated) ? pieces.filter(({ part }) => part !== 'hooks') : pieces;
  const problems = isInstalled ? problemsWith(due) : [];
  const fired = context.db
    .prepare<[string], { event: string; at: number }>(
      'SELECT event, at FROM hook_firings WHERE agent = ? ORDER BY at DESC',
    )
    .all(agent);
  const state = !isInstalled ? 'absent' : problems.length ? 'broken' : 'linked';
  const isUntrusted =
    state === 'linked' &&
    agent === 'codex' &&
    pieces.some(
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
    name: LINK_NAMES[agent],
    state: isUntrusted ? 'untrusted' : state,
    // Pi's extension brings the server with it.
    parts: agent === 'pi' ? ['hooks', 'mcp'] : [...new Set(pieces.map(({ part }) => part))],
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
    return isGlobal ? own : [inspect(context, { agent, project: null, mode: 'smart' }, false), ...own];
  });
}

/** Runs the launcher as an agent started from the Finder would. */
export async function launcherProblem(dataFolder: string): Promise<Phrase | null> {
  const launcher = launcherIn(dataFolder);
  try {
    await promisify(execFile)(launcher, ['--version'], {
      env: { PATH: '/usr/bin:/bin' },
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
