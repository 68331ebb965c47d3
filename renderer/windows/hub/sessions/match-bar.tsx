import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { t } from '../../../../electron/api/language.ts';
import type { RowMatches } from '../../../../electron/api/model/session-views.ts';
import { holdsCommand } from '../../../host/keys.ts';
import { IconButton } from '../../../ui/controls.tsx';

export interface Place {
  rowId: string;
  nth: number;
}

interface MatchBarProps {
  rows: readonly RowMatches[];
  place: Place | undefined;
  onMove: (place: Place) => void;
}

export function MatchBar({ rows, place, onMove }: MatchBarProps): ReactNode {
  const places = rows.flatMap(({ rowId, count }) =>
    Array.from({ length: count }, (_, nth) => ({ rowId, nth })),
  );
  const index = places.findIndex(({ rowId, nth }) => rowId === place?.rowId && nth === place.nth);
  const move = (by: 1 | -1): void => {
    const next = places.at((Math.max(index, by === 1 ? -1 : 0) + by) % places.length);
    if (next) onMove(next);
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'F3' && !(event.key.toLowerCase() === 'g' && holdsCommand(event))) return;
      event.preventDefault();
      move(event.shiftKey ? -1 : 1);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
  const total = places.length;
  return (
    <div className="match-bar">
      <span role="status">
        {total === 0
          ? t('No matches')
          : index === -1
            ? t('Matches: {{total}}', { total })
            : t('{{position}} of {{total}}', { position: index + 1, total })}
      </span>
      <IconButton
        icon={ChevronUp}
        label={t('Previous match')}
        disabled={total === 0}
        onClick={() => move(-1)}
      />
      <IconButton icon={ChevronDown} label={t('Next match')} disabled={total === 0} onClick={() => move(1)} />
    </div>
  );
}
