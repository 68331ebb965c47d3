import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { t } from '../../electron/api/language.ts';
import { MAX_QUERY_CHARS } from '../../electron/api/model/catalog.ts';
import { letterOf } from '../../electron/api/model/keys.ts';
import { holdsCommand, isComposing } from '../host/keys.ts';
import { IconButton } from '../ui/controls.tsx';
import { useWindowEvent } from '../ui/use-window-event.ts';
import './match-bar.css';

export interface Matches {
  /** Unknown until the first answer. */
  total: number | undefined;
  /** Of the current one, from 0, or -1. */
  index: number;
  onMove: (index: number) => void;
}

function step({ total, index, onMove }: Matches, by: 1 | -1): void {
  if (total) onMove((Math.max(index, by === 1 ? -1 : 0) + by + total) % total);
}

/** The count of matches, and the buttons and keys that lead through them. */
export function MatchSteps(matches: Matches): ReactNode {
  const { total, index } = matches;
  useWindowEvent('keydown', (event) => {
    if (event.key !== 'F3' && !(letterOf(event) === 'g' && holdsCommand(event))) return;
    event.preventDefault();
    step(matches, event.shiftKey ? -1 : 1);
  });
  return (
    <>
      <span className="match-count" role="status">
        {total === 0 && t('No matches')}
        {total
          ? index === -1
            ? t('Matches: {{total}}', { total })
            : t('{{position}} of {{total}}', { position: index + 1, total })
          : null}
      </span>
      <IconButton
        repeats
        icon={ChevronUp}
        label={t('Previous match')}
        disabled={!total}
        onClick={() => step(matches, -1)}
      />
      <IconButton
        repeats
        icon={ChevronDown}
        label={t('Next match')}
        disabled={!total}
        onClick={() => step(matches, 1)}
      />
    </>
  );
}

interface FindProps extends Matches {
  text: string;
  onType: (text: string) => void;
  /** Which way Return goes. */
  onward: 1 | -1;
  autoFocus?: boolean;
}

/** ⌘F goes to its field. */
export function FindField({ text, onType, onward, autoFocus, ...matches }: FindProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useWindowEvent('keydown', (event) => {
    if (letterOf(event) !== 'f' || !holdsCommand(event)) return;
    field.current?.focus();
    field.current?.select();
  });
  const back = onward === 1 ? -1 : 1;
  return (
    <>
      <input
        ref={field}
        className="field"
        type="search"
        placeholder={t('Find')}
        aria-label={t('Find')}
        maxLength={MAX_QUERY_CHARS}
        spellCheck={false}
        autoFocus={autoFocus}
        value={text}
        onChange={({ target }) => onType(target.value)}
        onKeyDown={(event) =>
          event.key === 'Enter' && !isComposing(event) && step(matches, event.shiftKey ? back : onward)
        }
      />
      <MatchSteps {...matches} />
    </>
  );
}
