import { isAbsolute } from 'node:path';
import { inert } from '../../api/inert.ts';
import { Refusal } from '../../api/language.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { WorktreeMethods } from '../../api/methods/worktrees.ts';
import { isBusy } from '../../api/model/availability.ts';
import { isRepository } from '../../base/paths.ts';
import { requireFolder } from '../../pickles/fleet.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { code } from '../../base/markdown.ts';
import { gitRootOf } from '../../workspaces/roots.ts';
import { projectFolderOf } from '../../workspaces/worktree-paths.ts';
import { Checkout } from '../../workspaces/worktrees/checkout.ts';
import type { Core } from '../core.ts';
import type { Client } from '../dock/mirror.ts';
import type { Crews } from '../worktrees/crews.ts';
import { duplicateIntoWorktree } from '../worktrees/duplicate.ts';
import { repeatChore } from '../worktrees/repeat-chore.ts';
import { refreshGitBranch } from './dock.ts';
import { startPickle } from './pickles.ts';

const MAX_CONFLICTS_SENT = 200;

function conflictsMessage(base: string, paths: string[]): string {
  return [
    `This branch cannot be merged into ${base}: the files below conflict. Merge ${base} into it, here in this worktree, resolve the conflicts and commit. Leave ${base} itself alone.`,
    ...paths.slice(0, MAX_CONFLICTS_SENT).map((path) => `- ${code(inert(path).replaceAll('\n', ' '))}`),
  ].join('\n');
}

const hasBegun = ({ state, segment, status }: Pickle): boolean =>
  isBusy(status) || state.rows.length > 0 || state.queue.length > 0 || (segment.written && !state.loaded);

export function worktreeHandlers(core: Core, crews: Crews): Handlers<WorktreeMethods, Client> {
  const { fleet, store, places, worktrees } = core;
  const checkoutOf = (cwd: string): string | null => (cwd ? gitRootOf(cwd, places.home) : null);

  return {
    createInWorktree: async ({ cwd, branch, ...first }) => {
      const wish = { branch, words: first.text };
      const { pickle } = await worktrees.start(cwd, wish, (folder) =>
        startPickle(core, { cwd: folder, ...first }),
      );
      return pickle.summary();
    },
    duplicateIntoWorktree: async ({ id, ...wish }) =>
      (await duplicateIntoWorktree(core, await fleet.find(id).whenLoaded(), wish)).summary(),
    moveToWorktree: async ({ id }) => {
      const pickle = await fleet.find(id).whenLoaded();
      const requireFresh = (): void => {
        pickle.require('configure');
        if (hasBegun(pickle))
          throw new Refusal('This Pickle has begun its work. Duplicate it into a worktree.');
      };
      requireFresh();
      await worktrees.start(
        pickle.record.cwd,
        { words: pickle.record.title ?? pickle.card().draft.text },
        async (cwd) => {
          // A message may have come meanwhile.
          requireFresh();
          await pickle.relocate(cwd);
          return pickle;
        },
      );
      await refreshGitBranch(pickle, places);
      return pickle.summary();
    },
    checkoutMate: ({ id }) => {
      const pickle = fleet.find(id);
      const checkout = checkoutOf(pickle.record.cwd);
      const isMate = (other: Pickle): boolean => {
        const { archived, role, cwd } = other.record;
        return (
          other !== pickle &&
          !archived &&
          role === 'pickle' &&
          hasBegun(other) &&
          checkoutOf(cwd) === checkout
        );
      };
      const mates = checkout ? fleet.all().filter(isMate) : [];
      return (mates.find(({ status }) => isBusy(status)) ?? mates[0])?.summary().title ?? null;
    },

    worktreeOf: async ({ id }) => {
      const worktree = worktrees.at(fleet.find(id).record.cwd);
      // With its project gone, it is a folder like any other.
      if (!worktree || !isRepository(worktree.project)) return null;
      const view = worktrees.viewOf(worktree);
      // A card asks several times a second for a command's output, which is too often to run git.
      if (view.chore?.outcome === 'running') return { ...view, ahead: 0, conflicts: [] };
      return { ...view, ...(await worktrees.mergeStateOf(worktree)) };
    },
    worktrees: () => store.worktrees.all().flatMap((one) => (one.removed ? [] : worktrees.viewOf(one))),
    worktreeContents: ({ id }) => worktrees.contentsOf(worktrees.find(id)),
    worktreeHoldings: ({ id }) => worktrees.holdingsOf(worktrees.find(id)),
    mergeWorktree: ({ id }) => worktrees.merge(id),
    sendConflicts: async ({ id }) => {
      const worktree = worktrees.find(id);
      const pickle = isAbsolute(id) ? worktrees.picklesIn(worktree).at(-1) : fleet.find(id);
      if (!pickle) throw new Refusal('That worktree has no Pickle.');
      const { conflicts } = await worktrees.mergeStateOf(worktree);
      if (!worktree.base || conflicts.length === 0)
        throw new Refusal('No merge of these commits has met a conflict.');
      await pickle.send({ text: conflictsMessage(worktree.base, conflicts), images: [], mode: 'followUp' });
      store.writeIfPossible(() => store.worktrees.change(worktree.path, { conflicts: null }));
      return pickle.summary();
    },
    removeWorktree: ({ id, ...consent }) => worktrees.remove(id, consent),
    remakeWorktree: ({ id }) => worktrees.remake(id),
    repeatChore: ({ id }) => repeatChore(core, crews, fleet.find(id)),

    setUpCommands: () => {
      const saved = store.worktrees.setUpCommands();
      const recent = core.settings.recentFolders.flatMap((folder) => checkoutOf(folder) ?? []);
      const projects = [...saved.keys(), ...store.worktrees.all().map(({ project }) => project), ...recent];
      return Object.fromEntries(projects.sort().map((project) => [project, saved.get(project) ?? '']));
    },
    saveSetUpCommand: async ({ cwd, command }) => {
      const project = store.worktrees.setUpCommands().has(cwd)
        ? cwd
        : projectFolderOf((await Checkout.containing(requireFolder(cwd), places.env)).root);
      store.writeDurably(() => store.worktrees.saveSetUpCommand(project, command));
      return { project, command };
    },

    startWorkers: ({ attached, ...orders }, { gone }) => crews.start(orders, attached ? gone : undefined),
    crew: ({ crew }) => crews.state(crew),
    crews: ({ workspace }) => crews.in(workspace),
    stopWorkers: ({ crew }) => crews.stop(crew),
  };
}
