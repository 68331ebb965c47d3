// All that a brief is made from. It is not redacted yet: a brief redacts what it quotes, a capture everything.
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { Curation, Decision, Mark } from '../../api/model/handoff.ts';
import type {
  ActionKind,
  ActionRow,
  Outcome,
  PlanStep,
  Row,
  TextRow,
  Transcript,
  Usage,
} from '../../api/model/session.ts';
import { commandOutcome, isSilent } from '../../base/commands/command-outcome.ts';

export type SessionFacts = Pick<
  SessionSummary,
  'id' | 'agent' | 'nativeId' | 'title' | 'cwd' | 'model' | 'status' | 'updatedAt' | 'limitResetsAt'
>;

export interface Message {
  /** Counts the person's messages from 1, after a task or a plan that the session began with. */
  turn: number;
  /** A `summary` is what the agent wrote when it compacted, and a `task` what a subagent was given. */
  role: 'user' | 'assistant' | 'error' | 'summary' | 'task';
  text: string;
  /** The question, plan or request that the person's words reply to. */
  answers?: string;
  /** The person typed it while the agent worked. */
  midTurn?: boolean;
  /** The agent's message is a plan, and this is what the person has said to it. */
  plan?: TextRow['plan'];
  /** The agent stopped after this message, rather than going on to an action. */
  final?: boolean;
  /** The person's words, as an earlier brief quoted them. */
  carriedOver?: boolean;
}

export interface Action {
  /** From 1, as `pickle actions` numbers them. */
  index: number;
  rowId: string;
  turn: number;
  kind: ActionKind;
  tool: string;
  outcome: Outcome;
  /** A pipe or a later command hid how it went, and its output does not say. */
  inconclusive?: boolean;
  /** An inconclusive command printed nothing. */
  silent?: boolean;
  paths: string[];
  /** The files that a shell command changed or committed. */
  changed?: string[];
  command?: string;
  /** Where the command ran, when that is not the session's folder. */
  cwd?: string;
  input?: string;
  /** Only of an action that failed. */
  output?: string;
  diff?: string;
  /** It touches a private file, so its content was dropped. */
  withheld?: boolean;
  mark?: Mark;
}

export interface Project {
  /** Lines of `git status --short --branch`. */
  status: string[];
  commits: string[];
  tree: string[];
  memory: { path: string; text: string }[];
}

export interface WorkingState {
  session: SessionFacts;
  usage: Usage;
  /** As the person set it with `pickle goal`. */
  goal: string | null;
  decisions: Decision[];
  /** Pinned with `pickle remember`. */
  facts: string[];
  plan: PlanStep[];
  messages: Message[];
  /** What the person has queued for a Pickle, in order. */
  waiting?: string[];
  actions: Action[];
  /** Files that only its subagents changed. */
  changedBySubagents?: string[];
  project: Project | null;
}

/** Titles and long outputs come to us cut already, and no rule recognises half of a secret. */
function withoutCutWord(title: string, prompt: string): string {
  const kept = title.replace(/(?:…|\.{3})$/, '');
  const line = prompt.replace(/\s+/g, ' ');
  const isCut = kept !== title || (line.startsWith(kept) && /[!-~]/.test(line.charAt(kept.length)));
  return isCut ? `${kept.replace(/(?<![!-~])[!-~]+$/, '')}…` : title;
}

function withoutCutLines(output: string): string {
  return output.replace(/^.*\n(… \d+ characters left out …)\n.*/m, '$1');
}

/** The status that an agent records for `npm test | tail` is that of `tail`. */
function judged({
  command,
  outcome,
  output = '',
}: ActionRow): Pick<Action, 'outcome' | 'inconclusive' | 'silent'> {
  if (!command || (outcome !== 'ok' && outcome !== 'failed')) return { outcome };
  // Most are single commands, which need no parsing: nothing else decides their status.
  if (!/[|;&!\n]/.test(command)) return { outcome };
  const real = commandOutcome(command, outcome, output);
  return real === 'unknown' ? { outcome, inconclusive: true, silent: isSilent(output) } : { outcome: real };
}

/** For a message that the agent did not mark either way. */
function endsWork(rows: readonly Row[], at: number): boolean {
  for (let next = at + 1; next < rows.length; next++) {
    const row = rows[next];
    if (row?.kind === 'action') return row.byPerson !== undefined;
    if (row?.kind === 'assistant' && row.final) return false;
    if (row?.kind === 'user' || row?.kind === 'system') break;
  }
  return true;
}

export function workingState(summary: SessionFacts, transcript: Transcript): WorkingState {
  const messages: Message[] = [];
  const actions: Action[] = [];
  let turn = 0;
  let index = 0;
  for (const [at, row] of transcript.rows.entries()) {
    if (row.kind === 'user') {
      const { text, answers, midTurn } = row;
      messages.push({ turn: ++turn, role: 'user', text: text.trim() || '[image]', answers, midTurn });
    } else if (row.kind === 'system' && transcript.parentId && messages.length === 0)
      messages.push({ turn: ++turn, role: 'task', text: row.text });
    else if (row.kind === 'assistant') {
      if (row.plan === 'approved') turn ||= 1;
      const final = row.final ?? endsWork(transcript.rows, at);
      messages.push({ turn, role: 'assistant', text: row.text, plan: row.plan, final });
    } else if (row.kind === 'error') messages.push({ turn, role: 'error', text: row.text });
    else if (row.kind === 'compaction') messages.push({ turn, role: 'summary', text: row.summary ?? '' });
    else if (row.kind === 'action') {
      index++;
      // The person kept this command from their own agent's model.
      if (row.byPerson === 'private') continue;
      const { id: rowId, action: kind, tool, command, cwd, input, diff } = row;
      const { outcome, inconclusive, silent } = judged(row);
      const paths = row.paths ?? (row.path === undefined ? [] : [row.path]);
      const output = outcome === 'failed' ? row.output && withoutCutLines(row.output) : undefined;
      actions.push({
        index,
        rowId,
        turn,
        kind,
        tool,
        outcome,
        inconclusive,
        silent,
        paths,
        command,
        cwd,
        input,
        output,
        diff,
      });
    }
  }
  const { id, agent, nativeId, cwd, model, updatedAt, limitResetsAt } = summary;
  // A process that died after its final reply left nothing unfinished.
  const last = transcript.rows.at(-1);
  const status =
    summary.status === 'interrupted' && last?.kind === 'assistant' && last.final
      ? 'completed'
      : summary.status;
  const title =
    summary.title && withoutCutWord(summary.title, messages.find(({ role }) => role === 'user')?.text ?? '');
  return {
    session: { id, agent, nativeId, title, cwd, model, status, updatedAt, limitResetsAt },
    usage: transcript.usage,
    goal: null,
    decisions: [],
    facts: [],
    plan: [...transcript.plan],
    messages,
    actions,
    project: null,
  };
}

export function withCuration(state: WorkingState, { marks, ...notes }: Curation): WorkingState {
  const markOf = new Map(Object.entries(marks));
  const actions = state.actions.map((action) => {
    const mark = markOf.get(action.rowId);
    return mark === action.mark ? action : { ...action, mark };
  });
  return { ...state, ...notes, actions };
}

/** For a project that is in another folder now, or on another machine. */
export function movedTo(state: WorkingState, cwd: string): WorkingState {
  const moved = (path: string): string => {
    const inside = pathWithin(state.session.cwd, path);
    return inside === path ? path : `${cwd}/${inside}`;
  };
  const actions = state.actions.map((action) => ({
    ...action,
    paths: action.paths.map(moved),
    changed: action.changed?.map(moved),
    cwd: action.cwd && moved(action.cwd),
  }));
  return {
    ...state,
    session: { ...state.session, cwd },
    actions,
    changedBySubagents: state.changedBySubagents?.map(moved),
  };
}

/** Relative to `cwd` if it is inside, in either system's style of path. */
export function pathWithin(cwd: string | null, path: string): string {
  const inside = cwd !== null && path.startsWith(cwd) && /[\\/]/.test(path.charAt(cwd.length));
  return inside ? path.slice(cwd.length + 1) : path;
}
