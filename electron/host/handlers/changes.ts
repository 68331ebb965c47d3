// Reviewing what a Pickle changed, and committing it.
import { phrase, Refusal } from '../../api/language.ts';
import type { ChangeMethods } from '../../api/methods/changes.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { countOf, isWritten, messageOf } from '../../api/model/changes.ts';
import { MAX_MESSAGE_CHARS } from '../../api/model/limits.ts';
import { realFolder } from '../../base/paths.ts';
import { SerialQueue } from '../../base/timing.ts';
import { ReviewDrafts } from '../../store/review-drafts.ts';
import { checkoutOf, noRepository } from '../../workspaces/review/checkout.ts';
import type { Subject } from '../../workspaces/review/history.ts';
import { publish } from '../../workspaces/review/publish.ts';
import { Reviewer } from '../../workspaces/review/reviewer.ts';
import type { Core } from '../core.ts';
import type { Client } from '../dock/mirror.ts';
import { Subjects } from '../review/subjects.ts';

export function changeHandlers(core: Core): Handlers<ChangeMethods, Client> {
  const { fleet, files, store, catalog, places } = core;
  const reviewer = new Reviewer(files, places.env);
  const subjects = new Subjects(core);
  const drafts = new ReviewDrafts(store.db);
  const waits = new WeakMap<Client, AbortController>();
  const queues = new Map<string, SerialQueue>();
  const errands = new Map<string, AbortController>();

  /** One commit or push at a time in a work tree. It goes on when its window is closed, and the card then tells of a failure. */
  async function inRepository<Result>(
    id: string,
    work: (subject: Subject, root: string, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const subject = await subjects.of(id);
    const root = subject.cwd ? files.rootOf(subject.cwd) : null;
    if (!root) throw noRepository(subject.cwd);
    if (errands.has(subject.id)) throw new Refusal('A commit or a push of this Pickle is still under way.');
    const errand = new AbortController();
    const queue = queues.get(root) ?? new SerialQueue();
    errands.set(subject.id, errand);
    queues.set(root, queue);
    return queue.run(() => work(subject, root, errand.signal)).finally(() => errands.delete(subject.id));
  }

  return {
    changes: async ({ id, scope, seen }) => {
      const changes = await reviewer.changes(await subjects.of(id), scope);
      return changes.revision === seen ? null : changes;
    },
    changeCount: async ({ id }) => {
      const { review, shown } = await reviewer.read(await subjects.of(id), 'all');
      const count = countOf(shown.map(({ file }) => file));
      const [pickle, gitBranch] = [fleet.match(id), review.checkout?.branch];
      if (gitBranch && gitBranch !== pickle?.state.gitBranch) pickle?.seeWorkspace({ gitBranch });
      return { ...count, files: count.files + review.leftOut, revision: review.revision };
    },
    changesMoved: async ({ id, revision }, client) => {
      waits.get(client)?.abort();
      const wait = new AbortController();
      waits.set(client, wait);
      await reviewer.untilMoved(
        await subjects.idOf(id),
        revision,
        AbortSignal.any([wait.signal, client.gone]),
      );
    },
    revertFile: async ({ id, scope, path }) => reviewer.revert(await subjects.of(id), scope, path),
    undoRevert: async ({ id }) => reviewer.undoRevert(await subjects.idOf(id)),

    reviewDraft: async ({ id }) => drafts.of(await subjects.idOf(id)),
    // By the whole id, and with no waiting: keystrokes are stored in the order of their calls.
    saveReviewDraft: ({ id, ...patch }) => store.write(() => drafts.update(id, patch)),
    sendComments: async ({ id }) => {
      const pickle = fleet.match(id) ?? fleet.watch(await catalog.find(id));
      const { comments } = drafts.of(pickle.id);
      if (!comments.some(isWritten)) throw new Refusal('There is no comment to send.');
      const { cwd } = pickle.record;
      const root = files.rootOf(cwd) ?? undefined;
      const text = messageOf(comments, root === realFolder(cwd) ? undefined : root);
      if (text.length > MAX_MESSAGE_CHARS) throw new Refusal('These comments are too long for one message.');
      await pickle.send({
        text,
        images: [],
        mode: 'followUp',
        within: (write) =>
          store.writeDurably(() => {
            drafts.update(pickle.id, { comments: [] });
            write();
          }),
      });
    },

    commit: ({ id, ...choice }, { gone }) =>
      inRepository(id, async (subject, _root, signal) => {
        const { message } = choice;
        const outcome = await reviewer.commit(subject, choice, signal);
        const kept = drafts.of(subject.id).message;
        if (outcome.commit ? kept === message : !kept)
          store.writeIfPossible(() =>
            drafts.update(subject.id, { message: outcome.commit ? null : message }),
          );
        if (outcome.commit) {
          const values = { commit: outcome.commit.slice(0, 7), subject: message.trim().split('\n')[0] ?? '' };
          fleet.get(subject.id)?.note(phrase('Committed {{commit}}: {{subject}}', values));
        } else if (gone.aborted)
          fleet.get(subject.id)?.note(phrase('Nothing was committed. Your message is kept.'));
        return outcome;
      }),
    push: ({ id, pullRequest }, { gone }) =>
      inRepository(id, async (subject, root, signal) => {
        const checkout = await checkoutOf({ root, env: places.env });
        const outcome = await publish(checkout, {
          pullRequest,
          base: core.worktrees.at(subject.cwd)?.base,
          signal,
        });
        if (outcome.url) fleet.get(subject.id)?.note(phrase('Pull request: {{url}}', { url: outcome.url }));
        else if (!outcome.ok && gone.aborted)
          fleet
            .get(subject.id)
            ?.note(pullRequest ? phrase('No pull request was opened.') : phrase('The push failed.'));
        return outcome;
      }),
    stopGit: async ({ id }) => errands.get(await subjects.idOf(id))?.abort(),
  };
}
