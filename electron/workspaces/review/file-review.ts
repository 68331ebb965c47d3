// One file: what the Pickle did to it, and what a commit of that would hold.
import { isUtf8 } from 'node:buffer';
import type { ChangedFile } from '../../api/model/changes.ts';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { hunksBetween } from '../line-edits.ts';
import { explains } from '../snapshots/changes/explained.ts';
import { isSaved, readable, type TreePath } from '../snapshots/entry.ts';
import {
  type Contents,
  type Copies,
  isExecutable,
  isSameToGit,
  MAX_TEXT_BYTES,
  type Version,
} from './contents.ts';
import type { FileHistory, RecordedEdit } from './history.ts';
import { notIn, onTopOf, ownPart, type Step, stepsOf, withoutSetAside, withoutUndone } from './own-part.ts';

/** A line this long is minified code or data, and would take seconds to wrap. */
const HUGE_LINE = /^.{20000}/m;
const ONLY_ADDS = /^(@@ -0,0 .*\n)?(\+.*(\n|$))+$/;

/** One file as one scope shows it. */
export interface Shown {
  file: ChangedFile;
  /** What a revert takes back, by path. A renamed file has two. */
  steps: Map<TreePath, Step[]>;
  copies: Copies;
}

/** What a commit takes: the file as it is, its removal, or these bytes where it holds other people's changes too. */
export type Intake = 'file' | 'removal' | { bytes: Buffer; flipsExecutable: boolean };

export interface FileReview {
  all?: Shown;
  uncommitted?: Shown;
  intake?: Intake;
}

export interface FileFacts {
  path: TreePath;
  /** Undefined when the workspace is gone. */
  present: Version | undefined;
  /** Undefined outside a repository. */
  head: Version | undefined;
  isIgnored: boolean;
  /** For a file too large for a snapshot. */
  isAsInHead: () => Promise<boolean>;
  contents: Contents;
}

type Flags = Pick<ChangedFile, 'shared' | 'git'> & Partial<Pick<ChangedFile, 'overwritten'>>;

function linesIn(diff: string): Pick<ChangedFile, 'diff' | 'added' | 'removed'> {
  return { diff, added: diff.match(/(^|\n)\+/g)?.length ?? 0, removed: diff.match(/(^|\n)-/g)?.length ?? 0 };
}

export async function diffOf(
  steps: readonly Step[],
  contents: Contents,
): Promise<Pick<ChangedFile, 'kind' | 'diff' | 'diffBytes' | 'added' | 'removed'>> {
  const versions = steps.flatMap(({ before, after }) => [before, after]);
  let hunks = '';
  for (const { before, after } of steps) {
    const texts = await contents.textsOf(before, after);
    if (texts) {
      // A link's target is no line of the file that it replaces.
      const isReplaced = before?.kind !== after?.kind;
      hunks += isReplaced ? hunksBetween(texts[0], '') + hunksBetween('', texts[1]) : hunksBetween(...texts);
      continue;
    }
    const lacking = versions.find((version) => version && !isSaved(version))?.kind;
    if (lacking === 'repository' || lacking === 'unreadable') return { kind: lacking, ...linesIn('') };
    const both = await Promise.all([contents.bytesOf(before), contents.bytesOf(after)]);
    return { kind: both.some((bytes) => bytes?.includes(0)) ? 'binary' : 'large', ...linesIn('') };
  }
  const bytes = Buffer.from(hunks, 'latin1');
  const diff = bytes.toString();
  if (diff.length > 2 * MAX_TEXT_BYTES || HUGE_LINE.test(diff))
    return { kind: 'large', ...linesIn(diff), diff: '' };
  return {
    kind: versions.some((version) => version?.kind === 'link') ? 'link' : 'text',
    ...linesIn(diff),
    ...(!isUtf8(bytes) && { diffBytes: bytes.toString('base64') }),
  };
}

function gitModeOf(version: Version): string | undefined {
  return version?.kind === 'link' ? GIT_MODE.link : isExecutable(version) ? GIT_MODE.executable : undefined;
}

export function modesOf(step: Step): Pick<ChangedFile, 'mode' | 'gitMode'> {
  const [before, after] = [step.before, step.after].map(
    (side) => side?.kind === 'file' && side.mode.toString(8),
  );
  const gitMode = { before: gitModeOf(step.before), after: gitModeOf(step.after) };
  return {
    mode: before && after && before !== after ? { before, after } : undefined,
    gitMode: (gitMode.before ?? gitMode.after) ? gitMode : undefined,
  };
}

/** `own` are the Pickle's changes among `steps`, with what others did left out. */
async function show(
  { path, contents }: Pick<FileFacts, 'path' | 'contents'>,
  steps: readonly Step[],
  own: Step[],
  flags: Flags,
): Promise<Shown | undefined> {
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return undefined;
  const file: ChangedFile = {
    path: readable(path),
    status: !last.after ? 'deleted' : steps[0]?.before ? 'modified' : 'added',
    ...(await diffOf(own, contents)),
    ...modesOf({ before: first.before, after: last.after }),
    overwritten: false,
    source: 'snapshots',
    ...flags,
  };
  return {
    file,
    steps: new Map([[path, own]]),
    copies: contents.copiesOf(own.flatMap(({ before, after }) => [before, after])),
  };
}

/** With what the transcript says of turns that have no snapshots, before what the snapshots say of the others. */
function withEdits(path: TreePath, edits: readonly RecordedEdit[], flags: Flags, saved?: Shown): Shown {
  const diffs = [...edits.map(({ diff }) => diff), saved?.file.diff ?? ''].filter(Boolean);
  const diff = diffs.map(
    (one, at) => (at > 0 && !one.startsWith('@@') ? '@@\n' : '') + one.replace(/\n?$/, '\n'),
  );
  const isNew = edits[0]?.change === 'added' || ONLY_ADDS.test(edits[0]?.diff.slice(0, 10_000) ?? '');
  const isGone = saved ? saved.file.status === 'deleted' : edits.at(-1)?.change === 'deleted';
  const file: ChangedFile = {
    path: readable(path),
    status: isGone ? 'deleted' : isNew ? 'added' : 'modified',
    kind: diffs.length > 0 ? 'text' : 'unrecorded',
    ...linesIn(diff.join('')),
    overwritten: false,
    source: 'transcript',
    ...flags,
  };
  return { file, steps: new Map(), copies: [] };
}

function lacksCopy({ before, after }: Step): boolean {
  return [before, after].some((version) => version && !isSaved(version));
}

/** Of a file that no snapshot holds, nobody can say whose the changes are. */
async function reviewUnsaved(facts: FileFacts, steps: readonly Step[]): Promise<FileReview> {
  const { present = steps.at(-1)?.after ?? null, head } = facts;
  const before = steps[0]?.before ?? null;
  if (!before && !present) return {};
  const isFile = [before, present].every(
    (version) => !version || isSaved(version) || version.kind === 'large',
  );
  const isCommitted =
    present?.kind === 'large' ? await facts.isAsInHead() : isSameToGit(present, head ?? null);
  const git =
    head === undefined || !isFile
      ? 'none'
      : facts.isIgnored
        ? 'ignored'
        : isCommitted
          ? 'committed'
          : 'mixed';
  const all = await show(facts, steps, [{ before, after: present }], { shared: false, git });
  return git === 'mixed' ? { all, uncommitted: all, intake: present ? 'file' : 'removal' } : { all };
}

async function reviewSteps(facts: FileFacts, logged: readonly Step[]): Promise<FileReview> {
  const { present, head, contents } = facts;
  if (logged.some(lacksCopy) || (present && !isSaved(present))) return reviewUnsaved(facts, logged);
  const written = await withoutSetAside(logged, contents);
  const steps = present === undefined ? written : withoutUndone(written, present);
  const part = await ownPart(steps, contents, present);
  const showAll = (git: Flags['git'], shared: boolean = part.shared): Promise<Shown | undefined> =>
    show(facts, steps, stepsOf(part), { git, shared, overwritten: part.overwritten.length > 0 });
  if (head === undefined || present === undefined) return { all: await showAll('none') };
  if (facts.isIgnored) return { all: await showAll('ignored') };

  const later = isSameToGit(head, present) ? [] : await notIn(head, steps, contents);
  const left = later.length === steps.length ? part : await ownPart(later, contents, present);
  if (stepsOf(left).length === 0)
    return { all: await showAll('committed', part.shared || !isSameToGit(head, present)) };

  // What was put aside may have come back in another form, as after a conflict.
  const mayBeReturned = [steps.slice(0, -later.length), later].every((some) =>
    some.some(({ resets }) => resets),
  );
  const isAlone = !mayBeReturned && left.overwritten.length === 0 && isSameToGit(left.standing.before, head);
  // Some lines of a file that git does not have yet would make no sense without the rest.
  const merged =
    !isAlone && !mayBeReturned && (head || !later[0]?.before) && (await onTopOf(head, left, contents));
  const bytes = merged && (await contents.bytesOf(merged));
  const git = isAlone || bytes ? 'uncommitted' : 'mixed';
  const flags = { git, shared: !isAlone, overwritten: left.overwritten.length > 0 } as const;
  const all = await showAll(git, part.shared || !isAlone);
  const uncommitted = left === part ? all : await show(facts, later, stepsOf(left), flags);
  const intake =
    merged && bytes
      ? { bytes, flipsExecutable: isExecutable(merged) !== isExecutable(head) }
      : present
        ? 'file'
        : 'removal';
  // A file that was committed and then put back as it had been still has something to commit.
  return { all: all ?? uncommitted, uncommitted, intake };
}

export async function reviewFile(facts: FileFacts, { steps, edits }: FileHistory): Promise<FileReview> {
  const saved = steps.length > 0 ? await reviewSteps(facts, steps) : {};
  if (edits.length === 0) return saved;
  const { path, present, head, contents } = facts;
  const all = withEdits(path, edits, { git: 'none', shared: false }, saved.all);
  const { file } = all;
  if (head === undefined || present === undefined) return { all };
  // It came and went.
  if (!present && !head && (file.status === 'added' || file.kind === 'unrecorded')) return {};
  if (!present) file.status = 'deleted';
  if (facts.isIgnored || isSameToGit(head, present)) {
    file.git = facts.isIgnored ? 'ignored' : 'committed';
    return { all };
  }
  if (present) file.status = head ? 'modified' : 'added';
  const texts = await contents.textsOf(head, present);
  const [before = '', after = ''] = texts?.map((text) => Buffer.from(text, 'latin1').toString()) ?? [];
  const isExplained = present
    ? texts && explains(file.diff, before, after)
    : edits.at(-1)?.change === 'deleted';
  file.git = isExplained ? 'uncommitted' : 'mixed';
  file.shared = !isExplained && edits.every(({ diff }) => diff !== '');
  return { all, uncommitted: all, intake: present ? 'file' : 'removal' };
}

/** As that turn left it, whatever came later. `whole` is the file over all turns. */
export async function showTurn(
  path: TreePath,
  history: FileHistory,
  turn: number,
  whole: ChangedFile | undefined,
  contents: Contents,
): Promise<Shown | undefined> {
  const steps = history.steps.filter((step) => step.turn === turn);
  const edits = history.edits.filter((edit) => edit.turn === turn);
  const flags = { shared: whole?.shared ?? false, git: whole?.git ?? 'none' };
  const own = steps.some(lacksCopy) ? steps : stepsOf(await ownPart(steps, contents));
  const saved = await show({ path, contents }, steps, own, flags);
  return edits.length > 0 ? withEdits(path, edits, flags, saved) : saved;
}
