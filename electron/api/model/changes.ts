// What a Pickle changed, as the Changes window and the CLI show it.
import { t } from '../language.ts';

/** A number is a turn, counted by the person's messages from 1. */
export type ChangeScope = 'all' | 'uncommitted' | number;

export interface ChangedFile {
  /** Relative to the workspace. */
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  renamedFrom?: string;
  /** Only `text` and `link` have a diff. Of an `unrecorded` one, the transcript says only that it was written. */
  kind: 'text' | 'link' | 'binary' | 'large' | 'repository' | 'unreadable' | 'unrecorded';
  added: number;
  removed: number;
  /** Someone else has changed it too. */
  shared: boolean;
  /** They changed the same lines, so the diff shows what this Pickle wrote and not what is there now. */
  overwritten: boolean;
  /** Permission bits in octal, where they changed. */
  mode?: { before: string; after: string };
  /** Git's modes, for each side that is executable or a link. */
  gitMode?: { before?: string; after?: string };
  /** `mixed` is uncommitted, and can only be committed whole, with whatever else it holds. `none`: git cannot take it. */
  git: 'committed' | 'uncommitted' | 'mixed' | 'ignored' | 'none';
  source: 'snapshots' | 'transcript';
  /** Unified hunks, without headers. */
  diff: string;
  /** The same in base64, where they are not UTF-8. */
  diffBytes?: string;
}

export interface ChangeCount {
  files: number;
  added: number;
  removed: number;
  allCommitted: boolean;
}

export interface ChangeTurn {
  number: number;
  text: string;
  /** How many files it wrote to. */
  files: number;
}

export interface Changes {
  /** Differs whenever anything else here does. */
  revision: string;
  workspace: string;
  isRepository: boolean;
  /** Null on a detached `HEAD` too. */
  branch: string | null;
  files: ChangedFile[];
  /** How many more files there are than are compared. */
  leftOut: number;
  /** What its edit tools wrote outside the workspace. */
  outside: string[];
  turns: ChangeTurn[];
  /** What Undo would put back: a revert, or the edits that an undo replaced. */
  undo: { path: string; of: 'revert' | 'undo' } | null;
}

export interface LineComment {
  id: string;
  path: string;
  /** Null where the diff has no numbers. */
  line: number | null;
  isRemoved: boolean;
  code: string;
  text: string;
}

/** What the person has typed in the Changes window. */
export interface ReviewDraft {
  comments: LineComment[];
  /** Null until they edit the suggested one. */
  message: string | null;
}

/** What `git` or `gh` did. `output` includes that of hooks. */
export interface ToolOutcome {
  ok: boolean;
  output: string;
}

export function isCommittable({ git }: ChangedFile): boolean {
  return git === 'uncommitted' || git === 'mixed';
}

export function countOf(files: readonly ChangedFile[]): ChangeCount {
  return {
    files: files.length,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
    allCommitted: files.some(({ git }) => git === 'committed') && !files.some(isCommittable),
  };
}

export function fileCount(files: number): string {
  return files === 1 ? t('1 file') : t('{{total}} files', { total: files });
}

/** What there is to say of a file besides its lines. */
export function remarksOn({ kind, mode, git, shared }: ChangedFile): string[] {
  const kinds = {
    text: '',
    link: t('symbolic link'),
    binary: t('binary'),
    large: t('too large to show'),
    repository: t('a repository of its own'),
    unreadable: t('could not be read'),
    unrecorded: t('no diff recorded'),
  };
  return [
    kinds[kind],
    mode ? t('mode {{before}} → {{after}}', mode) : '',
    shared ? t('shared') : '',
    git === 'committed' ? t('committed') : git === 'ignored' ? t('ignored by git') : '',
  ].filter(Boolean);
}

export function isWritten({ text }: LineComment): boolean {
  return text.trim() !== '';
}

/** For the agent, so it is not translated. `workspace` is named when the paths are not relative to the agent's folder. */
export function messageOf(comments: readonly LineComment[], workspace?: string): string {
  const parts = comments
    .filter(isWritten)
    .toSorted((a, b) => a.path.localeCompare(b.path) || (a.line ?? 0) - (b.line ?? 0))
    .map(({ path, line, isRemoved, code, text }) => {
      const place = `${workspace ? `${workspace}/` : ''}${path}${line === null ? '' : `:${line}`}`;
      const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
      return [`${place}${isRemoved ? ' (removed line)' : ''}`, fence, code, fence, text.trim()].join('\n');
    });
  return ['Please address these comments on your changes.', ...parts].join('\n\n');
}
