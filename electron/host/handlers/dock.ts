// Methods that any Pickle answers, driven or watched.
import { commandLine } from '../../../native/os/shell-words.ts';
import { agentById } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import type { DockMethods } from '../../api/methods/host.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { detailOf } from '../../pickles/detail.ts';
import type { Docked } from '../../pickles/docked.ts';
import { isFolder } from '../../pickles/problems.ts';
import { PickleState } from '../../pickles/state.ts';
import { WatchedPickle } from '../../pickles/watched.ts';
import { gitBranchOf } from '../../workspaces/folder-facts.ts';
import { CardFeed, pageBefore } from '../dock/card-feed.ts';
import type { Core } from '../core.ts';
import { deletePickle } from '../dock/delete-pickle.ts';
import type { Client } from '../dock/mirror.ts';
import type { Desktop } from '../options.ts';
import { piCommand } from '../pi-command.ts';
import { checkSettings } from './settings-guard.ts';
import { waitForRest } from '../dock/wait.ts';

export async function refreshGitBranch(view: Docked): Promise<void> {
  view.gitBranch = view.record.cwd ? await gitBranchOf(view.record.cwd, view.around.places.env) : null;
  view.changed();
}

export function dockHandlers(core: Core): Handlers<DockMethods, Client> {
  const { fleet, mirror, store, catalog, dataFolder } = core;
  const desktop = (): Desktop => {
    if (!core.desktop)
      throw new Refusal('“pickle serve” is hosting without windows. Stop it, then open the app.');
    return core.desktop;
  };
  const refresh = (view: Docked): Promise<void> =>
    view instanceof WatchedPickle ? view.read(catalog) : fleet.find(view.record.id).refresh();
  /** With its rows read, which they may not have been yet. */
  const loaded = async (id: string): Promise<Docked> => {
    const view = fleet.findView(id);
    if (!(view instanceof PickleState && view.loaded)) await refresh(view);
    return view;
  };
  /** Any session that the catalog knows gets a place in the dock. */
  const docked = async (id: string): Promise<Docked> => {
    const known = fleet.match(id);
    if (known) return known;
    const session = await catalog.find(id);
    return fleet.viewOfSession(session) ?? fleet.watch(session);
  };

  return {
    snapshot: (_input, client) => {
      const snapshot = mirror.snapshot();
      client.subscribed = true;
      return snapshot;
    },
    hostInfo: () => ({
      pid: process.pid,
      windows: core.desktop !== undefined,
      pickles: fleet.views().filter(({ record }) => !record.archived && record.role === 'pickle').length,
    }),
    updateSettings: (patch) => {
      checkSettings(patch, core.settings, core.places.platform);
      core.updateSettings(patch);
    },
    open: async ({ id }) => {
      const windows = desktop();
      const view = id === undefined ? undefined : await docked(id);
      view?.require('open');
      mirror.flush();
      windows.open(view?.record.id);
    },
    loginCommand: () => piCommand(dataFolder, ['--no-session'], core.places.home),
    checkLogin: () => core.login.check(),

    keepSession: async ({ id }) => {
      const view = await docked(id);
      if (view.record.archived) await fleet.restore(view);
      if (!view.record.driven) view.commit({ kept: true });
      return view.summary();
    },
    archive: async ({ id }) => {
      const view = fleet.findView(id);
      const archived = fleet.archive(view);
      const routes = (['pinned', 'nextTarget'] as const).filter(
        (route) => core.settings[route] === view.record.id,
      );
      if (view.record.archived)
        for (const route of routes) core.updateSettings({ [route]: null }, (write) => store.remember(write));
      await archived;
      return view.summary();
    },
    restore: async ({ id }) => {
      const view = fleet.findView(id);
      await fleet.restore(view);
      return view.summary();
    },
    delete: ({ id }) => deletePickle(core, fleet.findView(id)),
    reorder: ({ ids }) => fleet.reorder(ids),
    summary: ({ id }) => fleet.findView(id).summary(),
    show: async ({ id }) => {
      const view = fleet.findView(id);
      // Our Pi at work keeps the state current, and may hold up a read while it starts.
      const current =
        view instanceof PickleState &&
        view.loaded &&
        !view.elsewhere &&
        ['running', 'compacting'].includes(view.status);
      if (!current) await refresh(view);
      return { ...view.summary(), ...detailOf(view.writtenRows(), view.transcript, view.card()) };
    },
    wait: ({ id }, client) => {
      const view = fleet.findView(id);
      return waitForRest(view, () => refresh(view), mirror, client.gone);
    },

    follow: async ({ id }, client) => {
      const view = await loaded(id);
      client.feed = new CardFeed(view.record.id, (event) => client.send(event));
      client.feed.update(view);
      void refreshGitBranch(view);
    },
    rowsBefore: ({ id, index }) => pageBefore(fleet.findView(id).rows(), index),
    row: async ({ id, rowId }) => {
      const rows = fleet.view(id)
        ? (await loaded(id)).rows()
        : (await catalog.read(id, { subagents: false })).transcript.rows;
      const row = rows.find((candidate) => candidate.id === rowId);
      if (!row) throw new Refusal('That message is no longer in the conversation.');
      return row;
    },
    markRead: ({ id }) => fleet.findView(id).remember({ unread: false }),
    configure: async ({ id, title, ...toggles }) => {
      const view = toggles.report ? await loaded(id) : fleet.findView(id);
      if (toggles.report) view.require('report');
      // Only what completes from now on is reported.
      const reported = toggles.report && view instanceof PickleState && { reported: view.turnEntry };
      view.commit({ ...toggles, ...reported, ...(title !== undefined && { title: title.trim() || null }) });
      return view.summary();
    },
    saveDraft: ({ id, text, images, seenInserts }) =>
      fleet.findView(id).draft.replace({ text, images }, seenInserts),
    addImage: (image) => {
      let imageId = '';
      store.attempt(() => (imageId = store.drafts.addImage(image)));
      return imageId;
    },
    image: ({ imageId }) => store.drafts.image(imageId),
    resumeCommand: async ({ id }) => {
      const view = fleet.match(id);
      if (view?.record.driven) await loaded(id);
      view?.require('resumeCommand');
      const { agent, nativeId, file, cwd } = view?.summary() ?? (await catalog.find(id));
      const [program, ...args] = agentById(agent)?.resume({ nativeId, file: file ?? '', cwd }) ?? [];
      if (!program) throw new Refusal('This session can be resumed only from within its own program.');
      const folder = cwd && isFolder(cwd) ? cwd : undefined;
      return agent === 'pi' ? piCommand(dataFolder, args, folder) : commandLine([program, ...args], folder);
    },
  };
}
