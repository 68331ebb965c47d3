// Wording that windows, menus, notifications and the CLI share.
import { inert } from '../inert.ts';
import { type Phrase, phrase, t } from '../language.ts';
import type { CompactionRow, Status } from '../model/session.ts';

export { inert };

/** For text that is always in English. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function statusLabel(status: Status): string {
  const labels: Record<Status, string> = {
    idle: t('Idle'),
    running: t('Running'),
    waiting: t('Needs an answer'),
    compacting: t('Compacting…'),
    completed: t('Completed'),
    failed: t('Failed'),
    limited: t('At a limit'),
    stopped: t('Stopped'),
    interrupted: t('Interrupted'),
  };
  return labels[status];
}

export function tokenCount(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  if (tokens < 999_500) return `${Number((tokens / 1000).toFixed(tokens < 10_000 ? 1 : 0))}k`;
  if (tokens < 999_950_000) return `${Number((tokens / 1_000_000).toFixed(1))}M`;
  return `${Number((tokens / 1_000_000_000).toFixed(2))}B`;
}

/** `128k → ~21k`; the second figure is an estimate. */
export function tokenChange({ tokensBefore, tokensAfter }: CompactionRow): string {
  if (tokensBefore === null) return '';
  return tokensAfter === null
    ? tokenCount(tokensBefore)
    : `${tokenCount(tokensBefore)} → ~${tokenCount(tokensAfter)}`;
}

export function notifyLabel(platform: string): string {
  const system = { darwin: 'macOS', win32: 'Windows' }[platform] ?? 'Linux';
  return t('Notify in {{system}} when complete', { system });
}

export function damagedStoreNotice(file: string): Phrase {
  return phrase(
    'The store was damaged, so a new one was started. The old one, with its queues, drafts and settings, is kept as {{file}}. Conversations are safe in their own files.',
    { file },
  );
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function homeRelative(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** The start of some Markdown as one plain line. */
export function excerpt(text: string, maxChars: number): string {
  const plain = inert(text.slice(0, maxChars * 4)).replace(/^\s*(#+ |```.*$|\|[\s|:-]+$)|\*\*|`/gm, '');
  const characters = Array.from(plain.replace(/\s+/g, ' ').trim());
  return characters.length > maxChars
    ? `${characters.slice(0, maxChars - 1).join('')}…`
    : characters.join('');
}

/** As `excerpt`, without what a voice would spell out: code blocks, the addresses of links, and marks. */
export function spokenExcerpt(text: string, maxChars: number): string {
  const prose = text.replace(/^[ \t]*```[^]*?(^[ \t]*```|$(?![^]))/gm, '').slice(0, maxChars * 8);
  const plain = prose.replace(/\[([^\]\n]*)\]\([^)\n]*\)/g, '$1').replace(/^[ |:-]+$|[*|]/gm, '');
  return excerpt(plain, maxChars);
}

export function attentionCount(count: number): string {
  if (count === 0) return t('Nothing needs you');
  return count === 1 ? t('1 needs you') : t('{{number}} need you', { number: count });
}

/** To the minute from the first on, so that a list of them stands still. */
export function duration(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return t('{{seconds}} s', { seconds: Math.max(0, Math.floor(milliseconds / 1000)) });
  if (minutes < 60) return t('{{minutes}} min', { minutes });
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? t('{{hours}} h', { hours }) : t('{{days}} d', { days: Math.floor(hours / 24) });
}
