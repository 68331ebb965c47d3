// What `init`, `doctor`, `pause`, `unpause` and `clean` do and print. None of them needs a host.
import type { Command } from 'commander';
import { dataFolder, makePrivateFolder } from '../../../native/os/data-folder.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { partsLabel } from '../../api/wording/checkpoint-words.ts';
import type { AgentLink, LinkResult } from '../../api/model/checkpoints.ts';
import type { UnknownKinds } from '../../api/model/catalog.ts';
import { causeOf, Refusal, say, t } from '../../api/language.ts';
import { diagnose, type Diagnosis } from '../../checkpoints/reports/diagnosis.ts';
import { FileSnapshots } from '../../workspaces/snapshots/file-snapshots.ts';
import { changeLink, type LinkRequest } from '../../checkpoints/install/install.ts';
import type { LinkContext } from '../../checkpoints/install/scope.ts';
import { setPaused } from '../../checkpoints/pause.ts';
import { pruneSnapshots } from '../../checkpoints/snapshots.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { openDatabase } from '../../store/database.ts';
import { print, warn } from '../kit/output.ts';
import { withProgress } from '../kit/progress.ts';

const SHOWN_FAILURES = 10;

function withLinkContext<Result>(use: (context: LinkContext) => Result): Result {
  const folder = dataFolder();
  makePrivateFolder(folder);
  const db = openDatabase(folder);
  try {
    return use({ db, dataFolder: folder, places: placesOfThisProcess() });
  } finally {
    db.close();
  }
}

const indented = (text: string): string => text.replace(/^/gm, '  ');

function linkText(
  { agent, project, mode, changes, notes }: LinkResult,
  { remove, dryRun }: LinkRequest,
): string {
  const values = { name: AGENT_NAMES[agent], place: project ?? t('every project'), mode };
  const verbs = { create: t('create'), update: t('update'), delete: t('delete') };
  const done = remove
    ? t('{{name}}’s link for {{place}} is removed.', values)
    : t('{{name}} is linked for {{place}}, in {{mode}} mode.', values);
  return [
    dryRun ? t('A dry run: nothing was changed.') : done,
    ...(changes.length ? [] : [t('No file needs a change.')]),
    ...changes.flatMap(({ path, action, diff, backup }) => [
      `${verbs[action]} ${path}`,
      ...(dryRun ? [indented(diff)] : []),
      ...(backup ? [indented(t('backup: {{backup}}', { backup }))] : []),
    ]),
    ...notes.map((note) => say(note)),
  ].join('\n');
}

export function init(command: Command, request: LinkRequest): void {
  const result = withLinkContext((context) => changeLink(context, request));
  print(command, { ...result, notes: result.notes.map((note) => say(note)) }, () =>
    linkText(result, request),
  );
}

function linkLines({ agent, name, project, mode, state, parts, problems, fired }: AgentLink): string[] {
  const states = {
    linked: t('linked'),
    untrusted: t('not trusted'),
    broken: t('broken'),
    absent: agent === 'pi' ? t('linked in Pickles only') : t('not linked'),
  };
  const place = project ?? t('every project');
  const silent = parts.includes('hooks') && fired.length === 0 ? [t('No hook has fired yet.')] : [];
  const details = [
    ...problems.map((problem) => say(problem)),
    ...silent,
    ...fired.map(({ event, at }) => t('{{event}} last fired at {{at}}', { event, at })),
  ];
  const about = state === 'absent' ? '' : ` (${partsLabel(parts)}; ${mode})`;
  return [`${name}, ${place}: ${states[state]}${about}`, ...details.map(indented)];
}

function diagnosisText({ store, paused, problems, links, hookFailures, backlog }: Diagnosis): string {
  return [
    t('Store: {{store}}', { store }),
    ...problems.map((problem) => say(problem)),
    ...(paused ? [t('Hooks and recovery are paused. “pickle unpause” switches them on.')] : []),
    ...(backlog ? [t('Events waiting for the store: {{backlog}}', { backlog })] : []),
    ...links.flatMap(linkLines),
    ...(links.length || problems.length ? [] : [t('No agent is linked. “pickle init AGENT” links one.')]),
    ...(hookFailures.length ? [t('Hook calls that failed in the last 7 days:')] : []),
    ...hookFailures
      .slice(0, SHOWN_FAILURES)
      .map(({ at, agent, cause }) => indented(`${at}  ${agent}  ${cause}`)),
  ].join('\n');
}

/** From the session index, so only sessions that changed are read. Null if that fails: the other checks stand. */
async function unknownKindsInHistory(): Promise<UnknownKinds | null> {
  const { withCatalog } = await import('../sessions/sessions.ts');
  return withCatalog((catalog) => withProgress((report) => catalog.unknownKinds(report))).catch(
    (error: unknown) => {
      warn(causeOf(error));
      return null;
    },
  );
}

function unknownKindLines(byAgent: UnknownKinds | null): string[] {
  const lines = Object.entries(byAgent ?? {}).flatMap(([agent, kinds]) =>
    Object.entries(kinds)
      .sort(([, a], [, b]) => b - a)
      .map(([kind, count]) => indented(`${agent}  ${kind}  ${count}`)),
  );
  return lines.length
    ? [t('Records in your history that this version does not understand, and passes over:'), ...lines]
    : [];
}

export async function doctor(command: Command): Promise<void> {
  const diagnosis = await diagnose(dataFolder(), placesOfThisProcess());
  const problems = diagnosis.problems.map((problem) => say(problem));
  const links = diagnosis.links.map((link) => ({
    ...link,
    problems: link.problems.map((problem) => say(problem)),
  }));
  const unknownKinds = await unknownKindsInHistory();
  print(command, { ...diagnosis, problems, links, unknownKinds }, () =>
    [diagnosisText(diagnosis), ...unknownKindLines(unknownKinds)].join('\n'),
  );
  const [first] = [...diagnosis.problems, ...diagnosis.links.flatMap((link) => link.problems)];
  if (first) throw new Refusal(first.text, first.values);
}

export function pause(command: Command, paused: boolean): void {
  withLinkContext(({ db }) => setPaused(db, paused));
  print(command, { paused }, () =>
    paused ? t('Hooks and recovery are paused. Nothing was deleted.') : t('Hooks and recovery are on.'),
  );
}

export async function clean(command: Command, keep: number): Promise<void> {
  const counts = withLinkContext(({ db }) => pruneSnapshots(db, keep));
  const files = await new FileSnapshots({ dataFolder: dataFolder(), ...placesOfThisProcess() }).prune(keep);
  print(command, { ...counts, fileSnapshotsRemoved: files }, () =>
    t('Session snapshots removed: {{removed}}. Kept: {{kept}}. File snapshots removed: {{files}}.', {
      ...counts,
      files,
    }),
  );
}
