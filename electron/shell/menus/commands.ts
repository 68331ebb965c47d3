// What the overview can find and run: the menus' own items, and a few that no menu has room for.
import { t } from '../../api/language.ts';
import type { HubPage } from '../../api/methods/desk.ts';
import { docked } from '../../api/methods/snapshot.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import type { Settings } from '../../api/settings/settings.ts';
import { excerpt } from '../../api/wording/words.ts';
import type { Hud } from '../hud.ts';
import type { Command } from '../windows/overview.ts';
import { groupItems } from './group-items.ts';
import { type Item, literal } from './items.ts';
import { appActions, pickleActions } from './menus.ts';

function flattened(items: Item[], above: string[] = []): Command[] {
  return items.flatMap(({ label = '', enabled = true, submenu, click }) => {
    const path = [...above, label.replaceAll('&&', '&')];
    if (!enabled) return [];
    return submenu ? flattened(submenu, path) : click ? { label: path.join(' › '), run: click } : [];
  });
}

function commandsOf(hud: Hud, pickle: PickleSummary | undefined): Command[] {
  const page = (label: string, name: HubPage): Item => ({ label, click: () => hud.openHub(name) });
  const setting = (label: string, patch: Partial<Settings>): Item => ({
    label,
    click: () => hud.runOrToast(() => hud.link.call('updateSettings', patch)),
  });
  const themes = { system: t('System'), light: t('Light'), dark: t('Dark') };
  return flattened([
    ...(pickle ? [{ label: literal(excerpt(pickle.title, 40)), submenu: pickleActions(hud, pickle) }] : []),
    ...appActions(hud),
    page(t('Sessions'), 'sessions'),
    page(t('Usage'), 'usage'),
    page(t('Checkpoints'), 'checkpoints'),
    page(t('Worktrees'), 'worktrees'),
    {
      label: t('Theme'),
      submenu: (['system', 'light', 'dark'] as const).map((theme) => setting(themes[theme], { theme })),
    },
    ...hud.groups.map((group) => ({
      label: literal(group.name),
      enabled: group.headed,
      submenu: groupItems(hud, group),
    })),
  ]);
}

/** From a card, its commands include those for that Pickle. */
export function toggleOverview(hud: Hud, pickle?: PickleSummary): void {
  hud.overview.toggle(docked(hud.link.pickles).length, () => commandsOf(hud, pickle));
}
