// Which files a tool call can have changed, as far as its words tell.
import { basename } from 'node:path';
import type { ActionRow } from '../../../api/model/session.ts';
import { simpleCommands } from '../../../base/commands/shell-syntax.ts';

const MAX_PARSED_CHARS = 20_000;

const KEYWORDS = /^((if|then|else|elif|while|until|do|time|npx|!) )+/;
const LOOKS =
  /^(cd|pwd|true|false|test|\[|sleep|date|echo|printf|ls|cat|head|tail|wc|cut|tr|nl|grep|rg|diff|cmp|stat|du|jq|which|ps|sed|find|done|fi|git (status|log|diff|show|add|push|fetch|rev-parse|ls-files|blame|grep))( |$)/;
/** They run long, while the person goes on editing, and seldom write to what git sees. */
const CHECKS =
  /^((npm|pnpm|yarn|bun)( run)? (test|lint|typecheck)|(go|cargo) (test|vet|check|clippy)|pytest|vitest|jest|eslint)( |$)/;
const REWRITES = / (-u|-delete|-exec|--(\w+-)?(update|fix|write|output))/;
const WRITES_ITS_ARGUMENTS = /^((tee|touch|mkdir|rm|rmdir|mv|cp|ln|chmod|truncate) |sed .*-(\w*i|-in-place))/;
const REDIRECTION = />\|?[ \t]*((?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>()"'\\])+)/g;
/** Expansions, and folders that stand for all that is in them. */
const UNNAMED = /[$*?{[~]|^\.\.?$/;

export type Reach =
  | { kind: 'edit'; paths: string[] }
  /** `names` are the last parts of the paths that it writes to. An `open` one may write anywhere else too. */
  | { kind: 'command'; names: string[]; open: boolean };

function commandReach(command: string): Reach | null {
  let open = /\$\(|`/.test(command);
  const written = [...command.matchAll(REDIRECTION)].map(([, path = '']) => path.replace(/["']/g, ''));
  for (const { words } of simpleCommands(command)) {
    const line = words.join(' ').replace(KEYWORDS, '');
    if (WRITES_ITS_ARGUMENTS.test(line)) written.push(...words.slice(1));
    else open ||= !(LOOKS.test(line) || CHECKS.test(line)) || REWRITES.test(line);
  }
  const names = written
    .filter((path) => path !== '/dev/null')
    .map((path) => basename(path.replaceAll('\\', '')));
  open ||= names.some((name) => UNNAMED.test(name));
  return open || names.length > 0 ? { kind: 'command', names, open } : null;
}

/** Null for a call that only looks. */
export function reachOf({ action, command, path, paths }: ActionRow): Reach | null {
  if (action === 'read') return null;
  if (action === 'edit' && path) return { kind: 'edit', paths: paths ?? [path] };
  return command && command.length <= MAX_PARSED_CHARS
    ? commandReach(command)
    : { kind: 'command', names: [], open: true };
}
