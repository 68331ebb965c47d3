// Which files a tool call can have changed, as far as its words tell.
import { basename } from 'node:path';
import type { ActionRow } from '../../../api/model/session.ts';
import { MAX_PARSED_CHARS, stepsOf } from '../../../base/commands/shell-steps.ts';
import { writesOf } from '../../../base/commands/shell-writes.ts';

/** They write to no file but those that `writesOf` finds in their words. */
const PLAIN =
  /^(|cd|pwd|true|false|test|\[|sleep|date|echo|printf|ls|cat|head|tail|wc|cut|tr|nl|grep|rg|diff|cmp|stat|du|jq|which|ps|sed|find|done|fi|tee|touch|mkdir|rm|rmdir|mv|cp|ln|chmod|truncate|git (status|log|diff|show|add|push|fetch|rev-parse|ls-files|blame|grep))( |$)/;
/** They run long, while the person goes on editing, and seldom write to what git sees. */
const CHECKS =
  /^((npm|pnpm|yarn|bun)( run)? (test|lint|typecheck)|(go|cargo) (test|vet|check|clippy)|pytest|vitest|jest|eslint)( |$)/;
const REWRITES = / (-u|-delete|-exec|--(\w+-)?(update|fix|write|output))/;
const RESETS = /\bgit\b[^;&|\n]* (stash|restore|reset|show \S+:\S*|checkout(?! -[bB]))\b/;

export type Reach =
  | { kind: 'edit'; paths: string[] }
  /** `names` are the last parts of the paths that it writes to. An `open` one may write anywhere else too. */
  | { kind: 'command'; names: string[]; open: boolean; resets?: true };

function commandReach(command: string): Reach | null {
  const { files, touched, unnamed } = writesOf(command);
  const isKnown = (line: string): boolean => (PLAIN.test(line) || CHECKS.test(line)) && !REWRITES.test(line);
  const open =
    unnamed || /\$\(|`/.test(command) || !stepsOf(command).every(({ bare }) => isKnown(bare.join(' ')));
  const names = [...files, ...touched].map((path) => basename(path));
  if (!open && names.length === 0) return null;
  return { kind: 'command', names, open, ...(RESETS.test(command) && { resets: true }) };
}

/** Null for a call that only looks. */
export function reachOf({ action, command, path, paths }: ActionRow): Reach | null {
  if (action === 'read') return null;
  if (action === 'edit' && path) return { kind: 'edit', paths: paths ?? [path] };
  return command && command.length <= MAX_PARSED_CHARS
    ? commandReach(command)
    : { kind: 'command', names: [], open: true };
}
