// Menu items that group, fold and clear away tiles.
import { t } from '../../api/language.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { afterFolding, type TileGroup } from '../../api/model/tile-groups.ts';
import type { Hud } from '../hud.ts';
import { type Item, literal, SEPARATOR } from './items.ts';

const regroup = (hud: Hud, ids: string[], group: string) => (): void =>
  hud.runOrToast(() => hud.link.call('regroup', { ids, group }));

export function moveToGroupItem(hud: Hud, { id, group, role }: PickleSummary): Item {
  const others = hud.groups.filter(({ own, name }) => own && name !== group);
  return {
    label: t('Move to Group'),
    enabled: role === 'pickle',
    submenu: [
      ...others.map(({ name }) => ({ label: literal(name), click: regroup(hud, [id], name) })),
      { label: t('New Group…'), click: () => hud.overview.nameGroup([id]) },
      ...(group === null ? [] : [{ label: t('No Group'), click: regroup(hud, [id], '') }]),
    ],
  };
}

/** Of the whole dock, or of those ids. */
export function archiveFinishedItem(hud: Hud, ids?: string[]): Item {
  const number = hud.archiving.finished(ids).length;
  return {
    label: t('Archive All Finished ({{number}})', { number }),
    enabled: number > 0,
    click: () => hud.runOrToast(() => hud.archiving.archiveFinished(ids)),
  };
}

export function groupItems(hud: Hud, { key, name, own, folded, pickles }: TileGroup): Item[] {
  const ids = pickles.map(({ id }) => id);
  const fold = (): Promise<void> =>
    hud.link.call('updateSettings', { foldedGroups: afterFolding(hud.groups, key) });
  const ownItems = [
    { label: t('Rename Group…'), click: () => hud.overview.nameGroup(ids, name) },
    { label: t('Ungroup'), click: regroup(hud, ids, '') },
  ];
  return [
    { label: folded ? t('Unfold') : t('Fold'), click: () => hud.runOrToast(fold) },
    ...(own ? ownItems : []),
    SEPARATOR,
    archiveFinishedItem(hud, ids),
  ];
}
