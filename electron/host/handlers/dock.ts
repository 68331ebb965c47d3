// Methods that any Pickle answers, driven or watched.
import { commandLine } from '../../../native/os/shell-words.ts';
import type { Places } from '../../agents/agent.ts';
import { agentById } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import type { DockMethods } from '../../api/methods/host.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { Row } from '../../api/model/session.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { folderGone, isFolder } from '../../pickles/run/problems.ts';
import { turnEntryOf } from '../../pickles/state/state.ts';
import { gitBranchOf } from '../../workspaces/folder-facts.ts';
import type { Core } from '../core.ts';
import { CardFeed, pageBefore } from '../dock/card-feed.ts';
import { deletePickle } from '../dock/delete-pickle.ts';
import type { Client } from '../dock/mirror.ts';
import { waitForRest } from '../dock/wait.ts';
import { checkSettings } from './settings-guard.ts';

export async function refreshGitBranch(pickle: Pickle, { env }: Places): Promise<void> {
  const { cwd } = pickle.record;
  pickle.seeWorkspace({ gitBranch: cwd ? await gitBranchOf(cwd, env) : null });
}

export function dockHandlers(core: Core): Handlers<DockMethods, Client> {
  const { fleet, mirror, store, catalog, dataFolder, desktop } = core;
  /** Any session that the catalog knows gets a place in the dock. */
  const docked = async (id: string): Promise<Pickle> => {
    const known = fleet.match(id);
    if (known) return known;
    const pickle = fleet.watch(await catalog.find(id));
    // How it ended back then is no call for attention now.
    pickle.mark({ dismissed: true });
    return pickle;
  };
  const rowsUpTo = async (id: string, rowId: string): Promise<{ row: Row; before: Row[] }> => {
    const pickle = await fleet.get(id)?.whenLoaded();
    const rows = pickle?.rows() ?? (await catalog.read(id, { subagents: false })).transcript.rows;
    const index = rows.findIndex((row) => row.id === rowId);
    const row = rows[index];
    if (!row) throw new Refusal('That message is no longer in the conversation.');
    return { row, before: rows.slice(0, index) };
  };

  return {
    snapshot: (_input, client) => {
      const snapshot = mirror.snapshot();
      client.subscribed = true;
      return snapshot;
    },
    hostInfo: () => ({
      pid: process.pid,
      windows: desktop !== undefined,
      pickles: fleet.all().filter(({ record }) => !record.archived && record.role === 'pickle').length,
    }),
    updateSettings: (patch) => {
      checkSettings(patch, core.settings, core.places.platform);
      core.updateSettings(patch);
    },
    open: async ({ id }) => {
      if (!desktop)
        throw new Refusal('“pickle serve” is hosting without windows. Stop it, then open the app.');
      const pickle = id === undefined ? undefined : await docked(id);
      pickle?.require('open');
      mirror.flush();
      desktop.open(pickle?.id);
    },
    loginCommand: () => core.login.command(),
    checkLogin: () => core.login.check(),

    keepSession: async ({ id }) => {
      const pickle = await docked(id);
      if (pickle.record.archived) await pickle.restore();
      if (!pickle.record.driven) pickle.configure({ kept: true });
      return pickle.summary();
    },
    archive: async ({ id }) => {
      const pickle = fleet.find(id);
      const archived = pickle.archive();
      const routes = (['pinned', 'nextTarget'] as const).filter(
        (route) => core.settings[route] === pickle.id,
      );
      if (pickle.record.archived)
        for (const route of routes)
          core.updateSettings({ [route]: null }, (write) => store.writeIfPossible(write));
      await archived;
      return pickle.summary();
    },
    restore: async ({ id }) => {
      const pickle = fleet.find(id);
      await pickle.restore();
      return pickle.summary();
    },
    delete: ({ id }) => deletePickle(core, fleet.find(id)),
    reorder: ({ ids }) => fleet.reorder(ids),
    summary: ({ id }) => fleet.find(id).summary(),
    show: async ({ id }) => {
      const pickle = fleet.find(id);
      const { loaded, elsewhere } = pickle.state;
      // Our own run keeps the state current, and may hold up a read while it starts.
      if (!loaded || elsewhere || !['running', 'compacting'].includes(pickle.status)) await pickle.refresh();
      return pickle.detail();
    },
    wait: ({ id }, client) => waitForRest(fleet.find(id), core, client.gone),

    follow: async ({ id }, client) => {
      const pickle = await fleet.find(id).whenLoaded();
      client.feed?.close();
      client.feed = new CardFeed(pickle.id, (event) => client.send(event));
      client.feed.update(pickle);
      client.feed.watchLog(pickle, client.gone);
      void refreshGitBranch(pickle, core.places);
    },
    rowsBefore: ({ id, index }) => pageBefore(fleet.find(id).rows(), index),
    row: async ({ id, rowId }) => (await rowsUpTo(id, rowId)).row,
    compactedPrompts: async ({ id, rowId }) => {
      const { row, before } = await rowsUpTo(id, rowId);
      const prompts = before.filter((earlier) => earlier.kind === 'user').reverse();
      const kept = row.kind === 'compaction' ? (row.keptPrompts ?? 0) : prompts.length;
      return prompts
        .slice(kept)
        .flatMap(({ id: promptId, text, at }) => (text.trim() ? { id: promptId, text, at } : []));
    },
    markRead: ({ id }) => fleet.find(id).mark({ unread: false }),
    configure: async ({ id, title, ...toggles }) => {
      const pickle = fleet.find(id);
      if (toggles.report) (await pickle.whenLoaded()).require('report');
      // Only what completes from now on is reported.
      const reported = toggles.report && { reported: turnEntryOf(pickle.state) };
      pickle.configure({
        ...toggles,
        ...reported,
        ...(title !== undefined && { title: title.trim() || null }),
      });
      return pickle.summary();
    },
    saveDraft: ({ id, text, images, seenInserts }) => fleet.find(id).saveDraft({ text, images }, seenInserts),
    addImage: (image) => {
      let imageId = '';
      store.write(() => (imageId = store.drafts.addImage(image)));
      return imageId;
    },
    image: ({ imageId }) => store.drafts.image(imageId),
    resumeCommand: async ({ id }) => {
      const pickle = fleet.match(id);
      if (pickle?.record.driven) await pickle.whenLoaded();
      pickle?.require('resumeCommand');
      const { agent: agentId, nativeId, file, cwd } = pickle?.summary() ?? (await catalog.find(id));
      const agent = agentById(agentId);
      const [program, ...args] = agent?.resume({ nativeId, file: file ?? '', cwd }) ?? [];
      if (!program) throw new Refusal('This session can be resumed only from within its own program.');
      // Without its folder, the agent would set to work wherever the terminal happens to be.
      if (cwd && !isFolder(cwd)) throw folderGone({ id: pickle?.id ?? id, agent: agentId, cwd }, !!pickle);
      await pickle?.leaveForTerminal();
      return commandLine([agent?.runner?.bundled?.program(dataFolder) ?? program, ...args], cwd || undefined);
    },
  };
}
