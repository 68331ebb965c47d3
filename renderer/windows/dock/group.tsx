import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { byAttention, isSettled, needingAttention } from '../../../electron/api/model/attention.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import type { Status } from '../../../electron/api/model/session.ts';
import type { TileGroup } from '../../../electron/api/model/tile-groups.ts';
import { attentionCount, statusLabel } from '../../../electron/api/wording/words.ts';
import { desk } from '../../host/bridge.ts';
import { StatusIcon } from '../../ui/status.tsx';
import { Tile } from './tile.tsx';
import { useReorder } from './use-reorder.ts';

/** What stands for Pickles that are out of sight. Those that are done with make no colour. */
function mostUrgent(pickles: readonly PickleSummary[]): { status: Status; facts: string[] } {
  const [first] = byAttention(pickles);
  const status = first && !isSettled(first) ? first.status : 'idle';
  return { status, facts: [statusLabel(status), attentionCount(needingAttention(pickles).length)] };
}

export function MoreTiles({ hidden }: { hidden: PickleSummary[] }): ReactNode {
  const { status, facts } = mostUrgent(hidden);
  return (
    <button
      type="button"
      className="more-tiles"
      data-status={status}
      aria-label={[t('{{number}} more', { number: hidden.length }), ...facts].join(', ')}
      onClick={() => void desk('toggleOverview', {})}
    >
      {status !== 'idle' && <StatusIcon status={status} size={10} />}+{hidden.length}
    </button>
  );
}

interface GroupProps {
  group: TileGroup;
  heading: string | undefined;
  labels: ReadonlyMap<string, string>;
  vertical: boolean;
  onFold: () => void;
}

export function Group({ group, heading, labels, vertical, onFold }: GroupProps): ReactNode {
  const { key, name, headed, folded, pickles } = group;
  const reorder = useReorder(pickles, vertical);
  const control = {
    title: name,
    'aria-expanded': !folded,
    onClick: onFold,
    onContextMenu: () => void desk('groupMenu', { key }),
  };
  if (folded) {
    const { status, facts } = mostUrgent(pickles);
    return (
      <button
        type="button"
        className="tile folded"
        data-status={status}
        aria-label={[name, ...facts].join(', ')}
        {...control}
      >
        <span className="tile-glyph">
          <span className="tile-count">{pickles.length}</span>
          {status !== 'idle' && (
            <span className="tile-status">
              <StatusIcon status={status} size={11} />
            </span>
          )}
        </span>
        <span className="tile-label">{heading}</span>
        {pickles.some(({ unread }) => unread) && <span className="unread-dot" />}
      </button>
    );
  }
  return (
    <div className="tile-group">
      {headed && (
        <button type="button" className="group-heading truncate" aria-label={name} {...control}>
          {heading}
        </button>
      )}
      {reorder.tiles.map((pickle) => (
        <Tile
          key={pickle.id}
          pickle={pickle}
          label={labels.get(pickle.id)}
          settled={isSettled(pickle)}
          lifted={pickle.id === reorder.lifted}
          onPress={(press) => reorder.press(pickle.id, press)}
        />
      ))}
    </div>
  );
}
