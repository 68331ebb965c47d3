import { createContext, type ReactNode, use } from 'react';
import { t } from '../../electron/api/language.ts';
import type { Row } from '../../electron/api/model/session.ts';
import { call, inBrowser } from '../host/bridge.ts';
import { showOutcome } from '../ui/flash.tsx';
import { type FilePlace, placeNamed } from './paths.ts';

/** Output with more paths than this is a listing, and links would only slow it. */
const MAX_LINKS = 200;

/** Paths are plain text where nothing provides this. */
export const OpenPath = createContext<((place: FilePlace) => void) | null>(null);

/** Agents shorten `src/cart.ts` to `cart.ts`, so a bare name means the last such file that `rows` touched. */
export function openPath({ path, line }: FilePlace, cwd: string, rows: readonly Row[] = []): void {
  const touched = rows.flatMap((row) => (row.kind === 'action' ? (row.paths ?? row.path ?? []) : []));
  const meant = /[\\/]/.test(path) ? undefined : touched.findLast((file) => file.endsWith(`/${path}`));
  showOutcome(call('openInEditor', { path: meant ?? path, cwd, line }));
}

export function PathLink({ place, children }: { place: FilePlace; children: ReactNode }): ReactNode {
  const open = use(OpenPath);
  if (!open || inBrowser) return children;
  return (
    <span
      className="path-link"
      role="link"
      tabIndex={0}
      title={t('Open {{path}} in the editor', { path: place.path })}
      // A drag that ends here was a selection.
      onClick={() => getSelection()?.isCollapsed !== false && open(place)}
      onKeyDown={({ key }) => key === 'Enter' && open(place)}
    >
      {children}
    </span>
  );
}

/** Plain text, such as a stack trace, with its paths as links. */
export function withPathLinks(text: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { 0: run, index } of text.matchAll(/[^\s"'`(),<>]+/g)) {
    const word = /^.*?:\d+(:\d+)?(?=:|$)/.exec(run)?.[0] ?? run.replace(/[.:]$/, '');
    const place = word.includes('.') && placeNamed(word);
    if (!place) continue;
    parts.push(
      text.slice(done, index),
      <PathLink key={index} place={place}>
        {word}
      </PathLink>,
    );
    done = index + word.length;
    if (parts.length >= 2 * MAX_LINKS) break;
  }
  return [...parts, text.slice(done)];
}
