// Methods that make or drive a Pickle of our own.
import type { RpcSessionState } from '@earendil-works/pi-coding-agent';
import { Refusal } from '../../api/language.ts';
import type { PickleMethods } from '../../api/methods/host.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { requireFolder } from '../../pickles/fleet.ts';
import { earlierBranches, rewindPoints } from '../../pickles/history.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { isPaused } from '../../pickles/queue.ts';
import { findFiles } from '../../workspaces/folder-facts.ts';
import type { Core } from '../core.ts';
import { refreshGitBranch } from './dock.ts';
import { continueInPickle, type ResumeClock } from '../dock/limits.ts';

const MAX_RECENT_FOLDERS = 8;

async function summaryAfter(pickle: Pickle, act: (pickle: Pickle) => unknown): Promise<PickleSummary> {
  await act(pickle);
  return pickle.state.summary();
}

export function pickleHandlers(core: Core, clock: ResumeClock): Handlers<PickleMethods, unknown> {
  const { fleet, store, catalog } = core;
  /** For whatever is decided from the file, which may not have been read yet. */
  const loaded = async (id: string): Promise<Pickle> => {
    const pickle = fleet.find(id);
    if (!pickle.state.loaded) await pickle.refresh();
    return pickle;
  };
  const adopted = async (id: string): Promise<Pickle> => {
    const { agent, file } = await catalog.find(id);
    if (agent !== 'pi')
      throw new Refusal('Only a Pi session can be sent to. Hand this one off to continue it.');
    return fleet.adopt(file);
  };

  return {
    create: ({ cwd, text, title, report }) =>
      summaryAfter(fleet.create(cwd, { title: title?.trim() || null, report }), async (pickle) => {
        const recentFolders = [...new Set([pickle.state.record.cwd, ...core.settings.recentFolders])].slice(
          0,
          MAX_RECENT_FOLDERS,
        );
        core.updateSettings({ recentFolders }, (write) => store.remember(write));
        if (text?.trim()) await pickle.send({ text, images: [] });
      }),
    continueInPickle: async ({ id, brief }) => (await continueInPickle(core, id, brief)).state.summary(),
    openSessionFile: async ({ file }) => summaryAfter(await fleet.adopt(file), (pickle) => pickle.refresh()),
    duplicate: async ({ id }) => (await fleet.duplicate(await loaded(id))).state.summary(),

    send: async ({ id, fromDraft, ...message }) =>
      // No waiting for one that is in the dock: messages are stored in the order of their calls.
      summaryAfter(fleet.match(id) ? fleet.drive(id) : await adopted(id), (pickle) =>
        pickle.send({ ...message, within: fromDraft && pickle.inbox.emptyingDraft(fromDraft.seenInserts) }),
      ),
    queue: async ({ id }) => {
      const { queue } = (await loaded(id)).state;
      return { queue: [...queue], queuePaused: isPaused(queue) };
    },
    editQueued: ({ id, itemId, text }) => fleet.find(id).inbox.edit(itemId, text),
    removeQueued: ({ id, itemId }) => fleet.find(id).inbox.remove(itemId),
    clearQueue: ({ id }) => fleet.find(id).inbox.clear(),
    pullBackQueue: ({ id }) => fleet.find(id).inbox.pullBack(),
    resumeQueue: ({ id }) => fleet.find(id).inbox.resume(),
    takeOver: ({ id }) => fleet.find(id).takeOver(),

    stop: ({ id }) => summaryAfter(fleet.find(id), (pickle) => pickle.stop()),
    retry: ({ id }) => fleet.find(id).retry(),
    resumeAt: ({ id, at }) => {
      const { state } = fleet.find(id);
      if (at !== null && state.status !== 'limited') throw new Refusal('This Pickle is not at a limit.');
      state.commit({ resumeAt: at });
      clock.tick();
    },
    compact: ({ id, instructions }) => summaryAfter(fleet.find(id), (pickle) => pickle.compact(instructions)),
    answer: ({ id, questionId, value }) => fleet.find(id).answer(questionId, value),
    history: async ({ id }) => {
      const { state } = await loaded(id);
      state.require('sync');
      return { points: rewindPoints(state.file.log), branches: earlierBranches(state.file.log) };
    },
    rewind: async ({ id, messageId, files: withFiles }) => {
      const pickle = await loaded(id);
      const files = await pickle.rewind(messageId, withFiles);
      return { ...pickle.state.summary(), files };
    },
    previewFiles: async ({ id, messageId }) => (await loaded(id)).previewFiles(messageId),
    undoFiles: async ({ id }) => {
      const pickle = await loaded(id);
      const files = await pickle.undoFiles();
      return { ...pickle.state.summary(), files };
    },
    switchBranch: async ({ id, branchId }) =>
      summaryAfter(await loaded(id), (pickle) => pickle.switchBranch(branchId)),
    sync: ({ id }) => summaryAfter(fleet.find(id), (pickle) => pickle.sync()),
    relocate: ({ id, cwd }) => fleet.find(id).relocate(requireFolder(cwd)),

    warm: async ({ id }) => {
      const view = fleet.findView(id);
      await Promise.all([view.record.driven && fleet.find(id).warm(), refreshGitBranch(view)]);
    },
    models: ({ id }) => fleet.find(id).models(),
    setModel: ({ id, provider, modelId }) => fleet.find(id).choose({ type: 'set_model', provider, modelId }),
    setThinkingLevel: ({ id, level }) =>
      fleet.find(id).choose({ type: 'set_thinking_level', level: level as RpcSessionState['thinkingLevel'] }),
    trust: ({ id, trusted }) => fleet.find(id).trust(trusted),
    slashCommands: ({ id }) => (fleet.findView(id).record.driven ? fleet.find(id).slashCommands() : []),
    findFiles: ({ id, query }) => findFiles(fleet.findView(id).record.cwd, core.places.env, query),
  };
}
