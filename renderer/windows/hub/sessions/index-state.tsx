import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { say, t } from '../../../../electron/api/language.ts';
import { homeRelative, inert } from '../../../../electron/api/wording/words.ts';
import { useHost } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { Notice } from '../../../ui/notice.tsx';
import { useNews } from '../../../host/session-news.ts';

/** A few changed files are read in an instant, and a bar for them would only flicker. */
const NOTICEABLE_FILES = 5;
/** Asking lists every file, which a busy session must not cause on each of its writes. */
const UNREADABLE_REFRESH_MS = 10_000;

function Unreadable(): ReactNode {
  const home = useHost((host) => host.shared.home);
  const period = useNews(({ heardAt }) => Math.floor(heardAt / UNREADABLE_REFRESH_MS));
  const { value: files = [] } = useCall('unreadableSessions', {}, period);
  if (files.length === 0) return null;
  return (
    <details className="unreadable">
      <summary>{t('Files that cannot be read: {{total}}', { total: files.length })}</summary>
      <ul className="plain-text" tabIndex={0}>
        {files.map(({ file, cause }, index) => (
          <li key={index}>
            <div className="mono">{inert(homeRelative(file, home))}</div>
            <div className="muted">{inert(say(cause))}</div>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** Says when the list above is not the whole truth. */
export function IndexState(): ReactNode {
  const indexing = useNews((news) => news.indexing);
  const failure = useNews((news) => news.failure);
  if (failure)
    return <Notice icon={TriangleAlert} tone="held" title={t('This list is not live')} text={say(failure)} />;
  if (!indexing || indexing.total < NOTICEABLE_FILES) return <Unreadable />;
  return (
    <label className="indexing">
      {t('Indexing {{done}} of {{total}}…', { ...indexing })}
      <progress value={indexing.done} max={indexing.total} />
    </label>
  );
}
