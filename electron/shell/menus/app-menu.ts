import { byAttention, needingAttention } from '../../api/model/attention.ts';
import { t } from '../../api/language.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { attentionCount, excerpt, statusLabel } from '../../api/wording/words.ts';
import type { Hud } from '../hud.ts';
import { toggleOverview } from './commands.ts';
import { type Item, literal, SEPARATOR } from './items.ts';
import { appActions } from './menus.ts';

/** The tray's menu, which the dock's grip also has for desktops without a tray. */
export function appItems(hud: Hud): Item[] {
  const needing = needingAttention(hud.link.pickles);
  const others = hud.groups.flatMap(({ pickles }) => pickles.filter((pickle) => !needing.includes(pickle)));
  const item = ({ id, title, status }: PickleSummary): Item => ({
    id,
    label: literal(`${excerpt(title, 40)} — ${statusLabel(status)}`),
    click: () => hud.cards.show(id),
  });
  return [
    { label: attentionCount(needing.length), enabled: false },
    ...needing.map(item),
    SEPARATOR,
    ...(others.length > 0 ? [{ label: t('Other Pickles'), submenu: byAttention(others).map(item) }] : []),
    { label: t('Overview'), click: () => toggleOverview(hud) },
    ...appActions(hud),
  ];
}
