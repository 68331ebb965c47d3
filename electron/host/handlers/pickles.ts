// Methods that make or drive a Pickle.
import { Refusal } from '../../api/language.ts';
import type { PickleMethods } from '../../api/methods/host.ts';
import type { Handlers, InputOf } from '../../api/methods/table.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { requireFolder } from '../../pickles/fleet.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { isPaused } from '../../pickles/queue/queue.ts';
import type { Transaction } from '../../pickles/state/model.ts';
import { findFiles } from '../../workspaces/folder-facts.ts';
import { projectFolderOf } from '../../workspaces/worktree-paths.ts';
import type { Core } from '../core.ts';
import { agentChoices } from '../dock/agent-choices.ts';
import { continueInPickle, type ResumeClock } from '../dock/limits.ts';
import type { Crews } from '../worktrees/crews.ts';
import { isStuckOnChore, repeatChore } from '../worktrees/repeat-chore.ts';
import { refreshGitBranch } from './dock.ts';

const MAX_RECENT_FOLDERS = 8;

async function summaryAfter(pickle: Pickle, act: (pickle: Pickle) => unknown): Promise<PickleSummary> {
  await act(pickle);
  return pickle.summary();
}

export async function startPickle(
  core: Core,
  { cwd, text, title, report = false, agent, model }: InputOf<PickleMethods['create']>,
): Promise<Pickle> {
  const { fleet, store } = core;
  const pickle = fleet.create(cwd, {
    title: title?.trim() || null,
    report,
    ...agentChoices(core.settings, { agent, model }),
  });
  if (text?.trim()) await fleet.keepIf(pickle, () => pickle.send({ text, images: [] }));
  const recentFolders = [...new Set([projectFolderOf(pickle.record.cwd), ...core.settings.recentFolders])];
  core.updateSettings({ recentFolders: recentFolders.slice(0, MAX_RECENT_FOLDERS) }, (write) =>
    store.writeIfPossible(write),
  );
  return pickle;
}

export function pickleHandlers(
  core: Core,
  clock: ResumeClock,
  crews: Crews,
): Handlers<PickleMethods, unknown> {
  const { fleet, catalog, store } = core;
  const loaded = (id: string): Promise<Pickle> => fleet.find(id).whenLoaded();

  function dropping(field: string | undefined): Transaction | undefined {
    if (field === undefined) return undefined;
    return (write) =>
      store.writeDurably(() => {
        store.unsent.drop(field);
        write();
      });
  }

  /** A session gets a place in the dock only if the step succeeds. */
  async function inDock(id: string, step: (pickle: Pickle) => Promise<void>): Promise<PickleSummary> {
    // No waiting for one that is in the dock: messages are stored in the order of their calls.
    const session = fleet.match(id) ? undefined : await catalog.find(id);
    if (session && !fleet.ofSession(session))
      return summaryAfter(fleet.watch(session), (pickle) => fleet.keepIf(pickle, () => step(pickle)));
    return summaryAfter(session ? fleet.watch(session) : fleet.find(id), step);
  }

  return {
    create: async (request) => (await startPickle(core, request)).summary(),
    continueInPickle: async ({ id, brief, agent }) =>
      (await continueInPickle(core, id, brief, agent)).summary(),
    openSessionFile: async ({ file }) => summaryAfter(await fleet.adopt(file), (pickle) => pickle.refresh()),
    switchAgent: ({ id, agent, ...options }) => inDock(id, (pickle) => pickle.switchTo(agent, options)),
    duplicate: async ({ id }) => (await fleet.duplicate(await loaded(id))).summary(),

    send: ({ id, fromDraft, fromField, ...message }) =>
      inDock(id, (pickle) => {
        // A compaction's instructions are stored nowhere else, and it may yet fail to begin.
        const field = parseComposer(message.text).kind === 'compact' ? undefined : fromField;
        const within = fromDraft ? pickle.emptyingDraft(fromDraft.seenInserts) : dropping(field);
        return pickle.send({ ...message, within });
      }),
    queue: async ({ id }) => {
      const { queue } = (await loaded(id)).state;
      return { queue: [...queue], queuePaused: isPaused(queue) };
    },
    editQueued: ({ id, itemId, text, fromField }) =>
      fleet.find(id).queue.edit(itemId, text, dropping(fromField)),
    removeQueued: ({ id, itemId }) => fleet.find(id).queue.remove(itemId),
    clearQueue: ({ id }) => fleet.find(id).queue.clear(),
    pullBackQueue: ({ id }) => fleet.find(id).queue.pullBack(),
    resumeQueue: ({ id }) => fleet.find(id).queue.resume(),
    takeOver: ({ id }) => fleet.find(id).assumeNobodyElse(),

    stop: ({ id }) => summaryAfter(fleet.find(id), (pickle) => pickle.stop()),
    retry: ({ id }) => {
      const pickle = fleet.find(id);
      return isStuckOnChore(core, pickle) ? repeatChore(core, crews, pickle) : pickle.retry();
    },
    resumeAt: ({ id, at }) => {
      const pickle = fleet.find(id);
      if (at !== null && pickle.status !== 'limited') throw new Refusal('This Pickle is not at a limit.');
      if (at !== null) pickle.require('retry');
      pickle.configure({ resumeAt: at });
      clock.tick();
    },
    compact: ({ id, instructions }) => summaryAfter(fleet.find(id), (pickle) => pickle.compact(instructions)),
    answer: ({ id, questionId, fromField, ...answer }) =>
      fleet.find(id).answer(questionId, answer, dropping(fromField)),
    history: async ({ id }) => (await loaded(id)).rewinder.history(),
    rewind: async ({ id, messageId, files: withFiles }) => {
      const pickle = await loaded(id);
      const files = await pickle.rewinder.rewind(messageId, withFiles);
      return { ...pickle.summary(), files };
    },
    previewFiles: async ({ id, messageId }) => (await loaded(id)).rewinder.previewFiles(messageId),
    undoFiles: async ({ id }) => {
      const pickle = await loaded(id);
      const files = await pickle.undoFiles();
      return { ...pickle.summary(), files };
    },
    switchBranch: async ({ id, branchId }) =>
      summaryAfter(await loaded(id), ({ rewinder }) => rewinder.switchBranch(branchId)),
    sync: ({ id }) => summaryAfter(fleet.find(id), ({ rewinder }) => rewinder.sync()),
    relocate: ({ id, cwd }) => inDock(id, (pickle) => pickle.relocate(requireFolder(cwd))),

    warm: async ({ id }) => {
      const pickle = fleet.find(id);
      await Promise.all([pickle.warm(), refreshGitBranch(pickle, core.places)]);
    },
    models: ({ id }) => fleet.find(id).models(),
    setModel: ({ id, provider, modelId }) =>
      fleet.find(id).setOption({ name: 'model', value: { provider, id: modelId } }),
    setThinkingLevel: ({ id, level }) => fleet.find(id).setOption({ name: 'thinkingLevel', value: level }),
    setMode: ({ id, mode }) => fleet.find(id).setOption({ name: 'mode', value: mode }),
    trust: ({ id, trusted }) => fleet.find(id).trust(trusted),
    slashCommands: ({ id }) => fleet.find(id).slashCommands(),
    findFiles: ({ id, query }) => findFiles(fleet.find(id).record.cwd, core.places.env, query),
  };
}
