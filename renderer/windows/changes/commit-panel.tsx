import { ArrowUpFromLine, GitPullRequestArrow } from 'lucide-react';
import type { ReactNode } from 'react';
import { phrase, t } from '../../../electron/api/language.ts';
import { type Changes, fileCount } from '../../../electron/api/model/changes.ts';
import { call } from '../../host/bridge.ts';
import { holdsCommand, isComposing } from '../../host/keys.ts';
import { Button } from '../../ui/controls.tsx';
import { runErrand, useErrand } from './errand.tsx';
import { chooseScope, id, isTicked, typeMessage, useReview } from './review-store.ts';

function commit(message: string, paths: string[]): void {
  runErrand(phrase('Committing…'), async () => {
    const outcome = await call('commit', { id, message, paths });
    if (!outcome.commit) return { ...outcome, words: phrase('Nothing was committed. Your message is kept.') };
    useReview.setState((state) => ({
      // What the person left out stays out of the next commit too.
      ticks: new Map([...state.ticks].filter(([, tick]) => !tick)),
      message: state.message === message ? null : state.message,
    }));
    return { ...outcome, words: phrase('Committed {{commit}}', { commit: outcome.commit.slice(0, 7) }) };
  });
}

function push(pullRequest: boolean): void {
  runErrand(pullRequest ? phrase('Opening a pull request…') : phrase('Pushing…'), async () => {
    const outcome = await call('push', { id, pullRequest });
    const good = pullRequest ? phrase('The pull request is open.') : phrase('Pushed');
    const bad = pullRequest ? phrase('No pull request was opened.') : phrase('The push failed.');
    return { ...outcome, words: outcome.ok ? good : bad };
  });
}

function CommitForm({ files, suggested }: Pick<Changes, 'files'> & { suggested: string }): ReactNode {
  const message = useReview((state) => state.message) ?? suggested;
  const ticks = useReview((state) => state.ticks);
  const isRunning = useErrand(({ errand }) => errand?.state === 'running');
  const paths = files.filter((file) => isTicked(file, ticks)).map(({ path }) => path);
  const isReady = paths.length > 0 && message.trim() !== '' && !isRunning;
  return (
    <>
      <textarea
        className="field"
        rows={2}
        aria-label={t('Commit message')}
        placeholder={t('Commit message')}
        value={message}
        onChange={({ target }) => typeMessage(target.value)}
        onKeyDown={(event) => {
          const isSent =
            event.key === 'Enter' && holdsCommand(event) && !event.shiftKey && !isComposing(event);
          if (isSent && isReady) commit(message, paths);
        }}
      />
      <Button look="primary" disabled={!isReady} onClick={() => commit(message, paths)}>
        {paths.length > 0 ? t('Commit {{files}}', { files: fileCount(paths.length) }) : t('Commit')}
      </Button>
    </>
  );
}

/** A commit takes a file's changes of all turns, so it is not offered beside those of one. */
export function CommitPanel({
  changes,
  isTurn,
  suggested,
}: {
  changes: Changes;
  isTurn: boolean;
  suggested: string;
}): ReactNode {
  return (
    <div className="commit-panel">
      {isTurn ? (
        <Button onClick={() => chooseScope('uncommitted')}>{t('Show what can be committed')}</Button>
      ) : (
        <CommitForm files={changes.files} suggested={suggested} />
      )}
      <div className="button-row">
        <Button onClick={() => push(false)}>
          <ArrowUpFromLine size={13} aria-hidden />
          {t('Push')}
        </Button>
        <Button onClick={() => push(true)}>
          <GitPullRequestArrow size={13} aria-hidden />
          {t('Pull request')}
        </Button>
      </div>
    </div>
  );
}
