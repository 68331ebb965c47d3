// What the person has chosen and typed in the Changes window. What they type is stored as it comes.
import { create } from 'zustand';
import { phrase } from '../../../electron/api/language.ts';
import type {
  ChangedFile,
  ChangeScope,
  LineComment,
  ReviewDraft,
} from '../../../electron/api/model/changes.ts';
import { type CodeLine, isCode } from '../../diff/lines.ts';
import { bridge, call, query } from '../../host/bridge.ts';
import { announce, showOutcome } from '../../ui/flash.tsx';
import { linesOf, placeOf } from './file-lines.ts';

/** The `line` of a cursor that is on a file's heading. */
export const HEADING = -1;

export interface Cursor {
  path: string;
  /** An index into the file's diff. */
  line: number;
}

interface ReviewState extends ReviewDraft {
  scope: ChangeScope;
  cursor: Cursor | null;
  /** The cursor is yet to be brought into view. With `focus`, it takes the focus too. */
  reveal: 'focus' | 'scroll' | null;
  /** The file that is being read. */
  current: string | null;
  /** The comment that has the caret. */
  editing: string | null;
  /** Where the person has overruled what is chosen for a commit. */
  ticks: ReadonlyMap<string, ChangedFile['git'] | false>;
}

export const id = query('id');

export const useReview = create<ReviewState>(() => ({
  scope: 'all',
  cursor: null,
  reveal: null,
  current: null,
  editing: null,
  ticks: new Map(),
  comments: [],
  message: null,
}));

/** Nothing can be typed before this, or it would be stored over what is there. */
export async function loadDraft(): Promise<true> {
  useReview.setState(await call('reviewDraft', { id }));
  return true;
}

export function chooseScope(scope: ChangeScope): void {
  useReview.setState({ scope, cursor: null, reveal: null, current: null });
}

bridge.listen((event) => event.type === 'changesTurn' && chooseScope(event.turn));

export function moveCursor(cursor: Cursor, reveal: ReviewState['reveal'] = 'focus'): void {
  useReview.setState({ cursor, reveal, current: cursor.path });
}

/** A choice holds for the file as it was then, so one that has since become `mixed` must be ticked again. */
export function isTicked({ path, git }: ChangedFile, ticks: ReviewState['ticks']): boolean {
  return git === 'mixed' ? ticks.get(path) === git : git === 'uncommitted' && ticks.get(path) !== false;
}

export function tick(files: readonly ChangedFile[], isOn: boolean): void {
  useReview.setState(({ ticks }) => ({
    ticks: new Map([...ticks, ...files.map(({ path, git }) => [path, isOn && git] as const)]),
  }));
}

export function typeMessage(message: string): void {
  useReview.setState({ message });
  showOutcome(call('saveReviewDraft', { id, message }));
}

function changeComments(change: (comments: LineComment[]) => LineComment[]): void {
  const comments = change(useReview.getState().comments);
  useReview.setState({ comments });
  showOutcome(call('saveReviewDraft', { id, comments }));
}

export function addComment(path: string, { kind, text, before, after }: CodeLine): void {
  const comment = {
    id: crypto.randomUUID(),
    path,
    line: after ?? before,
    isRemoved: kind === 'removed',
    code: text,
    text: '',
  };
  useReview.setState({ editing: comment.id });
  changeComments((comments) => [...comments, comment]);
}

export function typeComment(commentId: string, text: string): void {
  changeComments((comments) => comments.map((one) => (one.id === commentId ? { ...one, text } : one)));
}

/** What the comments were last numbered by. */
let formerFiles: readonly ChangedFile[] = [];

/** The agent is told where each comment's line is now. */
export function renumberComments(files: readonly ChangedFile[]): void {
  const { comments } = useReview.getState();
  const moved = comments.map((comment) => {
    const file = files.find(({ path }) => path === comment.path);
    const former = formerFiles.find(({ path }) => path === comment.path);
    const found = file && linesOf(file)[placeOf(comment, file, former)];
    const line = found && isCode(found) ? (found.after ?? found.before) : comment.line;
    return line === comment.line ? comment : { ...comment, line };
  });
  formerFiles = files;
  if (moved.some((comment, at) => comment !== comments[at])) changeComments(() => moved);
}

export function dropComment(commentId: string): void {
  changeComments((comments) => comments.filter((one) => one.id !== commentId));
}

export async function sendComments(): Promise<void> {
  const sent = useReview.getState().comments;
  await call('sendComments', { id });
  // One that was typed meanwhile stays.
  changeComments((comments) =>
    comments.filter((one) => !sent.some((other) => other.id === one.id && other.text === one.text)),
  );
  announce(phrase('Comments sent'));
}
