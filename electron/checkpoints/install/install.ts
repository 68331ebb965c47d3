// `pickle init`: puts our entries into an agent's files, or takes them out.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Piece } from '../../agents/kit/hooks/hooks.ts';
import { statOf } from '../../agents/kit/files/stamps.ts';
import type { CommandMode, FileChange, LinkResult, LinkTarget } from '../../api/model/checkpoints.ts';
import { causeOf, type Phrase, phrase, Refusal } from '../../api/language.ts';
import { realFolder } from '../../base/paths.ts';
import { AGENT_HOOKS } from '../hooks/registry.ts';
import { forgetLink, installedLinks, saveLink, saveThingsMade, thingsMade } from './ledger.ts';
import { describePiece, type FileEdit, isInPlace, planEdits } from './plan.ts';
import { type LinkContext, refreshLauncher, siteOf } from './site.ts';

export interface LinkRequest {
  agent: LinkTarget;
  /** Null for every project. */
  project: string | null;
  /** When absent, the mode that the link has already. */
  mode?: CommandMode;
  remove?: boolean;
  dryRun?: boolean;
}

export function blockedNote(piece: Piece): Phrase {
  return phrase(
    '{{file}} holds something of yours where our entry goes, and was left alone. Add this yourself: {{entry}}',
    {
      file: piece.file,
      entry: describePiece(piece).replace(/^#.*\n/gm, ''),
    },
  );
}

function notesFor(agent: LinkTarget, project: string | null, pieces: Piece[]): Phrase[] {
  const lacksServer = !pieces.some(({ part }) => part === 'mcp') && agent !== 'pi' && agent !== 'aider';
  return [
    agent === 'codex' &&
      phrase('Codex skips new hooks until you trust them. Start it and answer “Hooks need review”.'),
    agent === 'cline' &&
      phrase('In the Cline editor extension, hooks must also be switched on in its settings.'),
    !AGENT_HOOKS[agent].read &&
      phrase('This agent runs no hooks, so its instructions ask it to use “pickle run”.'),
    lacksServer && phrase('This agent takes MCP servers only for every project. Add ours with --global.'),
    project !== null && phrase('These entries name paths on this machine, so keep them out of commits.'),
  ].filter((note) => note !== false);
}

/** In the data folder, which is private: a copy beside the file could be committed, or loaded by the agent. */
function backUp(dataFolder: string, { file, before }: FileEdit): string | null {
  if (before === null) return null;
  const backups = join(dataFolder, 'backups');
  mkdirSync(backups, { recursive: true, mode: 0o700 });
  const stamp = new Date().toISOString().replace(/:|\..*/g, '');
  const copy = join(mkdtempSync(join(backups, `${stamp}-`)), basename(file));
  writeFileSync(copy, before, { mode: 0o600 });
  return copy;
}

function write({ file, after, executable }: FileEdit, made: Set<string>): void {
  let folder = dirname(file);
  if (after === null) {
    rmSync(file);
    for (; readdirSync(folder).length === 0 && made.delete(folder); folder = dirname(folder))
      rmdirSync(folder);
    return;
  }
  for (; !existsSync(folder); folder = dirname(folder)) made.add(folder);
  mkdirSync(dirname(file), { recursive: true });
  // It writes through a link, and keeps the mode of a file that is there.
  writeFileAtomic.sync(file, after, executable ? { mode: 0o755 } : {});
}

function changeOf({ file, before, after, diff }: FileEdit, backup: string | null): FileChange {
  const action = before === null ? 'create' : after === null ? 'delete' : 'update';
  return { path: file, action, diff: diff.join('\n'), backup };
}

/** Only where the entries stand exactly as we wrote them, so nothing that the person changed comes back. */
export function updateOutdatedHooks(context: LinkContext, agent: LinkTarget): void {
  const { outdatedHooks, pieces } = AGENT_HOOKS[agent];
  for (const { project } of installedLinks(context.db).filter((link) => link.agent === agent)) {
    const site = siteOf(context, agent, project);
    if (!outdatedHooks || !isInPlace(outdatedHooks(site))) continue;
    const hooks = pieces(site).filter(({ part }) => part === 'hooks');
    context.db
      .transaction(() => {
        for (const edit of planEdits(hooks, [], new Set()).edits) {
          backUp(context.dataFolder, edit);
          write(edit, new Set());
        }
      })
      .immediate();
  }
}

export function changeLink(context: LinkContext, request: LinkRequest): LinkResult {
  const { db, dataFolder, places } = context;
  const { agent, remove = false, dryRun = false } = request;
  const project = request.project === null ? null : realFolder(request.project);
  if (places.platform === 'win32') throw new Refusal('Hooks cannot be installed on Windows yet.');
  if (project !== null && !remove && !statOf(project)?.isDirectory())
    throw new Refusal('{{folder}} is not a folder.', { folder: project });

  const site = siteOf(context, agent, project);
  const pieces = AGENT_HOOKS[agent].pieces(site);
  const former = AGENT_HOOKS[agent].formerPieces?.(site) ?? [];
  const installed = installedLinks(db).find((one) => one.agent === agent && one.project === project);
  const link = { agent, project, mode: request.mode ?? installed?.mode ?? 'smart' };

  // The store's lock also keeps two of these from editing one file at once.
  const { changes, blocked, failure } = db
    .transaction(() => {
      const made = thingsMade(db);
      const { edits, blocked } = remove
        ? planEdits([], [...pieces, ...former], made)
        : planEdits(pieces, former, made);
      if (dryRun) return { changes: edits.map((edit) => changeOf(edit, null)), blocked };
      const changes = edits.map((edit) => changeOf(edit, backUp(dataFolder, edit)));
      if (!remove) refreshLauncher(dataFolder);
      let failure: string | undefined;
      try {
        for (const edit of edits) write(edit, made);
      } catch (error) {
        failure = causeOf(error);
      }
      // Even after a failure, so that `doctor` shows the half that was done and `--remove` can undo it.
      saveThingsMade(db, made);
      (remove && failure === undefined ? forgetLink : saveLink)(db, link);
      return { changes, blocked, failure };
    })
    .immediate();
  if (failure !== undefined)
    throw new Refusal('Not every file could be written ({{cause}}).', { cause: failure });
  return {
    ...link,
    changes,
    notes: remove ? [] : [...blocked.map(blockedNote), ...notesFor(agent, project, pieces)],
  };
}
