// Native menus. Each is built when it opens, so that its labels and guards are current.
import { app } from 'electron';
import { isDismissible } from '../../api/model/attention.ts';
import { can, isBusy } from '../../api/model/availability.ts';
import { t } from '../../api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../api/model/agents.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { inShort } from '../../api/wording/question-words.ts';
import { excerpt, folderName, homeRelative } from '../../api/wording/words.ts';
import { chooseFolder, chooseSessionFile, confirmQuit } from '../windows/dialogs.ts';
import type { Hud } from '../hud.ts';
import { archiveFinishedItem, moveToGroupItem } from './group-items.ts';
import { type Item, literal, SEPARATOR } from './items.ts';

const RECENT_SESSIONS = 12;

/** The first item that a key can reach answers nothing. */
async function questionItems(hud: Hud, { id }: PickleSummary): Promise<Item[]> {
  const { call } = hud.link;
  const [question] = await call('questions', { id });
  if (!question) return [];
  const { lines, answers } = inShort(question);
  return [
    ...lines.map((line) => ({ label: literal(line), enabled: false })),
    { label: t('Answer on the Card…'), click: () => hud.cards.show(id) },
    ...answers.map(({ label, answer }) => ({
      label: literal(label),
      click: () => hud.runOrToast(() => call('answer', { id, questionId: question.id, ...answer })),
    })),
    SEPARATOR,
  ];
}

export function pickleActions(hud: Hud, pickle: PickleSummary): Item[] {
  const item = (label: string, action: 'compact' | 'archive' | 'stop'): Item => ({
    label,
    enabled: can(action, pickle),
    click: () => hud.runOrToast(() => hud.link.call(action, { id: pickle.id })),
  });
  const { call, shared } = hud.link;
  const route = (only: 'pinned' | 'nextTarget', [arm, disarm]: [string, string]): Item => {
    const armed = shared.settings[only] === pickle.id;
    return {
      label: armed ? disarm : arm,
      enabled: can('pin', pickle),
      ...(armed && only === 'pinned' && { type: 'checkbox', checked: true }),
      click: () =>
        hud.runOrToast(() =>
          armed ? call('unpin', { only }) : call('pin', { id: pickle.id, once: only === 'nextTarget' }),
        ),
    };
  };
  const dismiss = {
    label: t('Dismiss'),
    click: () => hud.runOrToast(() => call('dismiss', { id: pickle.id })),
  };
  return [
    route('pinned', [t('Pin Picky Input to This Pickle'), t('Unpin Picky Input')]),
    route('nextTarget', [t('Send Next Picky Input to This Pickle'), t('Cancel Next Picky Input Target')]),
    SEPARATOR,
    ...(isDismissible(pickle) ? [dismiss] : []),
    moveToGroupItem(hud, pickle),
    SEPARATOR,
    item(t('Compact'), 'compact'),
    item(t('Archive'), 'archive'),
    item(t('Stop'), 'stop'),
  ];
}

export async function tileItems(hud: Hud, pickle: PickleSummary): Promise<Item[]> {
  return [...(await questionItems(hud, pickle)), ...pickleActions(hud, pickle)];
}

/** Without an agent, for the default one. */
function folderItems(hud: Hud, agent?: AgentId, how: 'create' | 'createInWorktree' = 'create'): Item[] {
  const { call, shared } = hud.link;
  const chosen = async (): Promise<PickleSummary | null> => {
    const cwd = await chooseFolder(shared);
    return cwd === null ? null : call(how, { cwd, agent });
  };
  return [
    ...shared.settings.recentFolders.map((cwd) => ({
      label: literal(homeRelative(cwd, shared.home)),
      click: () => hud.showNew(() => call(how, { cwd, agent })),
    })),
    { label: t('Choose Folder…'), click: () => hud.showNew(chosen) },
  ];
}

function otherAgentItems(hud: Hud, how?: 'createInWorktree'): Item[] {
  return hud.agents
    .filter((agent) => agent !== hud.link.shared.settings.newPickle.agent)
    .map((agent) => ({
      label: t('New Pickle with {{agent}} in', { agent: AGENT_NAMES[agent] }),
      submenu: folderItems(hud, agent, how),
    }));
}

function worktreeItem(hud: Hud): Item {
  const submenu = [
    ...folderItems(hud, undefined, 'createInWorktree'),
    ...otherAgentItems(hud, 'createInWorktree'),
  ];
  return { label: t('New Pickle in a Worktree'), submenu };
}

export async function newPickleItems(hud: Hud): Promise<Item[]> {
  await hud.findAgents();
  const { call, shared, pickles } = hud.link;
  const inDock = new Set(
    pickles.filter(({ archived, driven }) => driven && !archived).map(({ nativeId }) => nativeId),
  );
  const recent = await call('sessions', { agent: 'pi', limit: RECENT_SESSIONS + inDock.size }).catch(
    () => [],
  );
  const sessions = recent.filter(({ nativeId }) => !inDock.has(nativeId)).slice(0, RECENT_SESSIONS);
  const chosen = async (): Promise<PickleSummary | null> => {
    const file = await chooseSessionFile(shared);
    return file === null ? null : call('openSessionFile', { file });
  };
  return [
    { label: t('New Pickle in'), enabled: false },
    ...folderItems(hud),
    SEPARATOR,
    ...otherAgentItems(hud),
    worktreeItem(hud),
    {
      label: t('Open Pi Session'),
      submenu: [
        ...sessions.map(({ title, cwd, file }) => ({
          label: literal(`${excerpt(title ?? t('Untitled'), 48)} — ${folderName(cwd ?? '')}`),
          click: () => hud.showNew(() => call('openSessionFile', { file })),
        })),
        { label: t('Choose File…'), click: () => hud.showNew(chosen) },
      ],
    },
  ];
}

export async function quitAfterAsking(hud: Hud): Promise<void> {
  const working = hud.link.pickles.filter(
    ({ status, driven, elsewhere }) => driven && !elsewhere && isBusy(status),
  ).length;
  if (working > 0) {
    const over = await hud.windowForDialog();
    if (!over || !(await confirmQuit(working, over))) return;
  }
  app.quit();
}

export function appActions(hud: Hud): Item[] {
  return [
    { label: t('New Pickle in'), submenu: folderItems(hud) },
    ...otherAgentItems(hud),
    worktreeItem(hud),
    archiveFinishedItem(hud),
    ...(hud.archiving.canUndo
      ? [{ label: t('Undo Archive'), click: () => hud.runOrToast(() => hud.undoArchive()) }]
      : []),
    { label: t('Quick Input'), click: () => hud.quickInput.toggle() },
    { label: t('Open Hub'), click: () => hud.openHub() },
    { label: t('Settings…'), click: () => hud.openHub('settings') },
    SEPARATOR,
    { label: t('Quit Pickle HUD'), click: () => void quitAfterAsking(hud) },
  ];
}

export function editItems({ isEditable, editFlags, selectionText }: Electron.ContextMenuParams): Item[] {
  const copy: Item = { role: 'copy', label: t('Copy'), enabled: editFlags.canCopy };
  if (!isEditable) return selectionText ? [copy] : [];
  return [
    { role: 'cut', label: t('Cut'), enabled: editFlags.canCut },
    copy,
    { role: 'paste', label: t('Paste'), enabled: editFlags.canPaste },
    { role: 'selectAll', label: t('Select All') },
  ];
}
