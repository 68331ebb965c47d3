// `pickle handoff` and `pickle capture`.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { dataFolder } from '../../../native/os/data-folder.ts';
import {
  type BriefOptions,
  lostFolderNote,
  sectionLabel,
  type SessionBrief,
} from '../../api/model/handoff.ts';
import { causeOf, Refusal, t } from '../../api/language.ts';
import type { AgentId } from '../../api/model/session.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { textOfBytes } from '../../base/text.ts';
import { briefFile, defaultFile, prepareLaunch, saveText } from '../../handoff/launch/delivery.ts';
import { removePointers, tidyPointers } from '../../handoff/launch/pointers.ts';
import { movedTo } from '../../handoff/state/working-state.ts';
import {
  briefOf,
  findState,
  type FoundState,
  redactorOf,
  type Sources,
  withSources,
} from '../../host/handoff/source.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { latestIn } from '../kit/latest-session.ts';
import { actionLine, chooseExclusions } from './actions.ts';
import { launchHere } from './launch.ts';
import { jsonText, print, wantsJson, warn } from '../kit/output.ts';

const MAX_CAPTURE_MIB = 64;

export interface CaptureFlags {
  source?: AgentId;
  project?: string;
  output?: string;
  stdout?: true;
}

export interface HandoffFlags extends CaptureFlags, BriefOptions {
  file?: string;
  dryRun?: true;
  clipboard: boolean;
  launch?: true;
  interactiveActions?: true;
  listActions?: true;
  removePointers?: true;
}

async function readCapture(file: string): Promise<FoundState> {
  let bytes: Buffer | null;
  try {
    bytes = statSync(file).size > MAX_CAPTURE_MIB * 2 ** 20 ? null : readFileSync(file);
  } catch (error) {
    throw new Refusal('{{file}} cannot be read: {{cause}}', { file, cause: causeOf(error) });
  }
  if (!bytes)
    throw new Refusal('{{file}} is over {{limit}} MiB, which no capture is.', {
      file,
      limit: MAX_CAPTURE_MIB,
    });
  const { parseCapture } = await import('../../handoff/capture.ts');
  return { state: parseCapture(textOfBytes(bytes), file), origin: 'capture' };
}

async function latestId({ catalog }: Sources, { source, project = '.' }: CaptureFlags): Promise<string> {
  const folder = resolve(project);
  const latest = await latestIn(folder, (limit) => catalog.list({ agent: source, project: folder, limit }));
  if (!latest)
    throw new Refusal('No session was found in {{folder}}. “pickle list” shows those of every project.', {
      folder,
    });
  return latest.id;
}

async function chosenState(
  sources: Sources,
  id: string | undefined,
  flags: CaptureFlags & { file?: string },
): Promise<FoundState> {
  const { file, project } = flags;
  if (id === undefined && file === undefined) return findState(sources, await latestId(sources, flags));
  const found =
    file === undefined
      ? await findState(sources, id ?? '', { projectNow: project && resolve(project) })
      : await readCapture(file);
  if (found.origin === 'snapshot') warn(t('The transcript is gone, so this comes from its last snapshot.'));
  if (found.lost) warn(`${lostFolderNote(found.lost)} ${t('Name the project’s folder with --project.')}`);
  // No refusal, as the brief may be for another machine.
  if (project !== undefined && !existsSync(project))
    warn(t('{{folder}} is not a folder.', { folder: project }));
  if (project === undefined) return found;
  const { state, folders = [] } = found;
  return { ...found, state: movedTo(state, resolve(project)), folders: [...folders, state.session.cwd] };
}

function outputFile(output: string | undefined, usual: string): string {
  if (output === undefined) return usual;
  const isFolder = /[\\/]$/.test(output) || (existsSync(output) && statSync(output).isDirectory());
  return resolve(isFolder ? join(output, basename(usual)) : output);
}

async function copy(text: string): Promise<boolean> {
  try {
    await (await import('clipboardy')).default.write(text);
    return true;
  } catch {
    warn(t('The clipboard cannot be reached here, so the brief is only in its file.'));
    return false;
  }
}

function headline({ session, tokens, budget }: SessionBrief): string {
  return t('{{agent}} session {{id}}: {{tokens}} of {{budget}} tokens', {
    agent: AGENT_NAMES[session.agent],
    id: session.id,
    tokens,
    budget,
  });
}

function contents({ sections }: SessionBrief): string[] {
  return sections
    .filter(({ shown, leftOut }) => shown + leftOut > 0)
    .map(({ id, tokens, leftOut }) => {
      const cut = leftOut > 0 ? `  ${t('{{leftOut}} left out', { leftOut })}` : '';
      return `${String(tokens).padStart(7)}  ${sectionLabel(id)}${cut}`;
    });
}

async function deliver(command: Command, brief: SessionBrief, flags: HandoffFlags): Promise<void> {
  const { target, stdout, dryRun } = flags;
  if (stdout || dryRun) {
    const lines = stdout
      ? [brief.text.trimEnd()]
      : [headline(brief), ...contents(brief), t('Nothing was written.')];
    print(command, { ...brief, file: null, copied: false }, () => lines.join('\n'));
    return;
  }
  const folder = dataFolder();
  tidyPointers(folder);
  const file = outputFile(flags.output, briefFile(folder, brief, target));
  saveText(file, brief.text);
  const launch =
    flags.launch &&
    target &&
    prepareLaunch(brief, file, target, { dataFolder: folder, places: placesOfThisProcess() });
  const copied = flags.clipboard && !launch && (await copy(brief.text));
  print(command, { ...brief, file, copied }, () =>
    [
      headline(brief),
      t('Saved to {{file}}', { file }),
      ...(copied ? [t('Copied to the clipboard.')] : []),
    ].join('\n'),
  );
  if (launch) await launchHere(launch, folder, wantsJson(command));
}

export async function runHandoff(
  command: Command,
  id: string | undefined,
  flags: HandoffFlags,
): Promise<void> {
  if (flags.removePointers) {
    const files = removePointers(dataFolder(), () => true);
    print(command, files, () => files.join('\n') || t('There are no pointers.'));
    return;
  }
  const brief = await withSources(dataFolder(), placesOfThisProcess(), async (sources) => {
    const found = await chosenState(sources, id, flags);
    const { actions, session } = found.state;
    if (flags.listActions) {
      const listed = actions.map(({ index, kind, command, paths, outcome, mark }) => ({
        index,
        kind,
        command,
        path: paths[0],
        outcome,
        curation: mark ?? null,
      }));
      print(command, listed, () => actions.map((action) => actionLine(action, session.cwd)).join('\n'));
      return null;
    }
    const { excludeActions = [] } = flags;
    const chosen = flags.interactiveActions
      ? await chooseExclusions(found.state, excludeActions)
      : excludeActions;
    return briefOf(sources, found, { ...flags, excludeActions: chosen });
  });
  if (brief) await deliver(command, brief, flags);
}

export async function runCapture(
  command: Command,
  id: string | undefined,
  flags: CaptureFlags,
): Promise<void> {
  const { toCapture } = await import('../../handoff/capture.ts');
  const capture = await withSources(dataFolder(), placesOfThisProcess(), async (sources) => {
    const found = await chosenState(sources, id, flags);
    return toCapture(found.state, await redactorOf(sources, found));
  });
  const json = `${jsonText(capture, 2)}\n`;
  if (flags.stdout) {
    process.stdout.write(json);
    return;
  }
  const file = outputFile(flags.output, defaultFile(dataFolder(), capture.session.id, 'capture.json'));
  saveText(file, json);
  print(command, { ...capture, file }, () => t('Saved to {{file}}', { file }));
}
