import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { type QuickPickItem, type TextEditor, window, workspace } from 'vscode';
import { AGENT_NAMES } from '../../electron/api/model/agents.ts';
import type { PickleSummary } from '../../electron/api/model/pickle.ts';
import { realFolder } from '../../electron/base/paths.ts';
import { plain, type Selected, selectionMessage } from './message.ts';
import { pickle, pickleJson } from './pickle-command.ts';
import { worksOn } from './places.ts';

interface Receiver extends QuickPickItem {
  cwd: string;
  args: string[];
}

/** What the person typed for a message that was not stored. It is offered again. */
let unsentNote = '';

function selectedIn({ document, selections }: TextEditor): Selected {
  const parts = selections
    .filter(({ isEmpty }) => !isEmpty)
    .sort((a, b) => a.start.compareTo(b.start))
    .map((range) => ({
      firstLine: range.start.line + 1,
      // Whole lines are selected up to the start of the next.
      lastLine: range.end.line + Math.sign(range.end.character),
      text: document.getText(range),
    }));
  // A Pickle's folder has no links in it.
  const file = document.isUntitled ? document.fileName : realFolder(document.fileName);
  return { file, language: document.languageId, isUnsaved: document.isDirty, parts };
}

function folderOf({ document }: TextEditor): string | undefined {
  const folder = workspace.getWorkspaceFolder(document.uri);
  if (folder) return folder.uri.fsPath;
  return document.uri.scheme === 'file'
    ? dirname(document.fileName)
    : workspace.workspaceFolders?.[0]?.uri.fsPath;
}

/** Those of the file's project come first, then a new one, so that Return never picks another project's. */
async function receivers(file: string, folder: string | undefined): Promise<Receiver[]> {
  const sessions = await pickleJson<Partial<PickleSummary>[]>(['list', '--all']);
  const pickles = sessions
    .filter((session): session is PickleSummary => Boolean(session.capabilities))
    .map(({ id, title, agent, status, cwd }) => ({
      label: plain(title),
      description: `${AGENT_NAMES[agent]} · ${status}`,
      detail: plain(cwd),
      cwd,
      args: ['send', id],
    }));
  const fresh = (folder ? [realFolder(folder)] : []).map((cwd) => ({
    label: `$(add) New Pickle in ${plain(basename(cwd))}`,
    cwd,
    args: ['new', '--cwd', cwd],
  }));
  const near = pickles.filter(({ cwd }) => worksOn(cwd, file, realFolder(homedir())));
  return [...near, ...fresh, ...pickles.filter((one) => !near.includes(one))];
}

export async function sendSelection(): Promise<void> {
  const editor = window.activeTextEditor;
  const selected = editor && selectedIn(editor);
  if (!editor || !selected?.parts.length) throw new Error('Select some text first.');

  const choices = await receivers(selected.file, folderOf(editor));
  if (choices.length === 0)
    throw new Error('There is no Pickle yet. Open a folder, or start one in the dock.');
  const receiver = await window.showQuickPick(choices, {
    placeHolder: 'Which Pickle?',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!receiver) return;
  const note = await window.showInputBox({
    prompt: 'What should it do with the selection?',
    value: unsentNote,
    ignoreFocusOut: true,
  });
  if (note === undefined) return;

  unsentNote = note;
  const { running } = await pickleJson<{ running: boolean }>(['status']);
  if (!running) await pickle(['open']);
  const message = selectionMessage(note, selected, receiver.cwd);
  const { id, title } = await pickleJson<PickleSummary>([...receiver.args, '--stdin'], message);
  unsentNote = '';
  if (await window.showInformationMessage(plain(`Sent to “${title}”.`), 'Open Card'))
    await pickle(['open', id]);
}
