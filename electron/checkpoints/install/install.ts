// `pickle init`: puts our entries into an agent's files, or takes them out.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { ConfigEntry, InstallScope } from '../../agents/kit/hooks/hooks.ts';
import { statOf } from '../../agents/kit/files/stamps.ts';
import type {
  CommandMode,
  FileChange,
  InstalledLink,
  LinkResult,
  LinkTarget,
} from '../../api/model/checkpoints.ts';
import { causeOf, type Phrase, phrase, Refusal } from '../../api/language.ts';
import { isLink, realFolder } from '../../base/paths.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { refreshLauncher } from '../../store/hook-launcher.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { followMovedFolder } from '../moved-folder.ts';
import {
  forgetLink,
  installedLinks,
  linkPlaces,
  saveLink,
  saveLinkPlace,
  saveCreatedPaths,
  createdPaths,
} from './installed-links.ts';
import { describeEntry, type FileEdit, isInPlace, planEdits } from './plan.ts';
import { type LinkContext, installScope, partsOf, variablesUsed } from './scope.ts';

export interface LinkRequest extends Omit<InstalledLink, 'mode'> {
  /** When absent, the mode that the link has already. */
  mode?: CommandMode;
  /** Whether to add the MCP server. When absent, as before. */
  mcp?: boolean;
  remove?: boolean;
  dryRun?: boolean;
}

export function blockedNote(entry: ConfigEntry): Phrase {
  return phrase(
    '{{file}} holds something of yours where our entry goes, and was left alone. Add this yourself: {{entry}}',
    {
      file: entry.file,
      entry: describeEntry(entry).replace(/^#.*\n/gm, ''),
    },
  );
}

function keptNote({ file }: ConfigEntry): Phrase {
  return phrase('{{file}} holds an entry of yours in the place of ours, which was left alone.', { file });
}

/** What a link has in other files than `here`, because it was made while the agent's variables were different. */
function entriesElsewhere(context: LinkContext, link: InstalledLink, here: ConfigEntry[]): ConfigEntry[] {
  const { entries, formerEntries } = DESCRIPTORS[link.agent].hooks;
  return linkPlaces(context.db, link)
    .map((env) => installScope({ ...context, places: { ...context.places, env } }, link.agent, link.project))
    .flatMap((scope) => [...entries(scope), ...(formerEntries?.(scope) ?? [])])
    .filter(({ file }) => !here.some((entry) => entry.file === file));
}

function notesFor(agent: LinkTarget, scope: InstallScope): Phrase[] {
  const { hooks } = DESCRIPTORS[agent];
  const hasServer = (project: string | null): boolean =>
    partsOf(hooks, { ...scope, project }).includes('mcp');
  const lacksServer = hasServer(null) && !hasServer(scope.project);
  return [
    agent === 'codex' &&
      phrase('Codex skips new hooks until you trust them. Start it and answer “Hooks need review”.'),
    agent === 'cline' &&
      phrase('In the Cline editor extension, hooks must also be switched on in its settings.'),
    !hooks.read && phrase('This agent runs no hooks, so its instructions ask it to use “pickle run”.'),
    lacksServer && phrase('This agent takes MCP servers only for every project. Add ours with --global.'),
    scope.project !== null &&
      phrase('These entries name paths on this machine, so keep them out of commits.'),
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

function write({ file, after, executable }: FileEdit, created: Set<string>): void {
  let folder = dirname(file);
  if (after === null) {
    rmSync(isLink(file) && created.delete(realFolder(file)) ? realFolder(file) : file);
    for (; readdirSync(folder).length === 0 && created.delete(folder); folder = dirname(folder))
      rmdirSync(folder);
    return;
  }
  for (; !existsSync(folder); folder = dirname(folder)) created.add(folder);
  mkdirSync(dirname(file), { recursive: true });
  // Through a link whose target is yet to be made, which the next line would replace.
  if (!existsSync(file) && isLink(file)) {
    writeFileSync(file, '', { flag: 'a' });
    created.add(realFolder(file));
  }
  // It writes through a link, and keeps the mode of a file that is there.
  writeFileAtomic.sync(file, after, executable ? { mode: 0o755 } : {});
}

function changeOf({ file, before, after, diff }: FileEdit, backup: string | null): FileChange {
  const action = before === null ? 'create' : after === null ? 'delete' : 'update';
  return { path: file, action, diff: diff.join('\n'), backup };
}

/** Only where the entries stand exactly as we wrote them, so nothing that the person changed comes back. */
export function updateOutdatedHooks(context: LinkContext, agent: LinkTarget): void {
  const { outdatedHooks, entries } = DESCRIPTORS[agent].hooks;
  for (const { project } of installedLinks(context.db).filter((link) => link.agent === agent)) {
    const scope = installScope(context, agent, project);
    if (!outdatedHooks || !isInPlace(outdatedHooks(scope))) continue;
    const hooks = entries(scope).filter(({ part }) => part === 'hooks');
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

  if (project !== null) followMovedFolder(db, workspaceOf(project));
  const scope = installScope(context, agent, project);
  const { hooks } = DESCRIPTORS[agent];
  const entries = hooks.entries(scope);
  const former = hooks.formerEntries?.(scope) ?? [];
  const installed = installedLinks(db).find((one) => one.agent === agent && one.project === project);
  // One that an earlier version made can still be removed.
  if (project === realFolder(places.home) && !(remove && installed))
    throw new Refusal('The settings in the home folder are those of every project. Use --global.');
  const link = { agent, project, mode: request.mode ?? installed?.mode ?? 'smart' };
  const mcp = request.mcp ?? installed?.mcp ?? true;
  const wanted = remove ? [] : entries.filter(({ part }) => mcp || part !== 'mcp');
  const unwanted = [...entries.filter((entry) => !wanted.includes(entry)), ...former];
  if (remove) unwanted.push(...entriesElsewhere(context, link, unwanted));
  const variables = variablesUsed(hooks, scope);
  // An earlier release did not note where it made a link.
  const mayBeElsewhere = remove && installed && linkPlaces(db, link).length === 0;

  // The store's lock also keeps two of these from editing one file at once.
  const { changes, blocked, failure } = db
    .transaction(() => {
      const created = createdPaths(db);
      const { edits, blocked } = planEdits(wanted, unwanted, created);
      if (dryRun) return { changes: edits.map((edit) => changeOf(edit, null)), blocked };
      const changes = edits.map((edit) => changeOf(edit, backUp(dataFolder, edit)));
      if (!remove) refreshLauncher(dataFolder);
      let failure: string | undefined;
      try {
        for (const edit of edits) write(edit, created);
      } catch (error) {
        failure = causeOf(error);
      }
      // Even after a failure, so that `doctor` shows the half that was done and `--remove` can undo it.
      saveCreatedPaths(db, created);
      (remove && failure === undefined ? forgetLink : saveLink)(db, { ...link, mcp });
      if (!remove) saveLinkPlace(db, link, variables);
      return { changes, blocked, failure };
    })
    .immediate();
  if (failure !== undefined)
    throw new Refusal('Not every file could be written ({{cause}}).', { cause: failure });
  const notes = blocked.map((entry) => (wanted.includes(entry) ? blockedNote : keptNote)(entry));
  const names = Object.keys(variables).join(', ');
  if (mayBeElsewhere && names)
    notes.push(
      phrase('If you ever linked it with another value of {{names}}, repeat this with that value.', {
        names,
      }),
    );
  return { ...link, changes, notes: remove ? notes : [...notes, ...notesFor(agent, scope)] };
}
