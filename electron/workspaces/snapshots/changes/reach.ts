// Which files a tool call can have changed, as far as its words tell.
import { basename, extname } from 'node:path';
import type { ActionRow } from '../../../api/model/session.ts';
import { MAX_PARSED_CHARS, type Step, stepsOf } from '../../../base/commands/shell-steps.ts';
import { writesOf } from '../../../base/commands/shell-writes.ts';

/** They write to no file but those that `writesOf` finds in their words. */
const PLAIN =
  /^(|cd|pwd|true|false|test|\[|sleep|date|echo|printf|ls|cat|head|tail|wc|cut|tr|nl|grep|rg|diff|cmp|stat|du|jq|which|ps|sed|find|done|fi|tee|touch|mkdir|rm|rmdir|mv|cp|ln|chmod|truncate|git( --no-pager| -[Cc] \S+)* (status|log|diff|show|add|push|fetch|rev-parse|ls-files|blame|grep)|gh \w+ (watch|view|list|checks|status|diff))( |$)/;
/** They run long, while the person goes on editing, and seldom write to what git sees. */
const CHECKS = [
  /^(npm|pnpm|yarn|bun)( run)? (test|lint|typecheck)(:\S+)?( |$)/,
  /^((go|cargo) (test|vet|check|clippy|nextest)|(dotnet|swift|mix|deno|dart|flutter|bazel|playwright) test|ruff check)( |$)/,
  /^(pytest|unittest|tox|vitest|jest|mocha|rspec|phpunit|ctest|eslint|mypy|pyright|tsc( .*)? --noEmit)( |$)/,
  // A further word would be a further task.
  /^(make|just|rake|gradlew?|mvnw?|sbt)( -\S+)* (test|check|lint)( -.*)?$/,
];
/** What they check out is nobody's, and git's log of `HEAD` does not tell of it. */
const CHECKS_OUT =
  /^(git( -C \S+)? lfs (pull|checkout)|jj( --no-pager| -R \S+)* (new|edit|next|prev|rebase|git|st|status|log|diff|show))( |$)/;
const REWRITES = / (-u|-delete|-exec|--(\w+-)?(update|fix|write|output))/;
/** A task such as `lint:fix` or `tox -e format`. */
const REWRITING_TASK =
  /( (test|lint|typecheck):|^tox .*-e ?)(\S*[:,-])?(update|fix|write|snap|format|fmt|gen|record)/;
const RESETS = /\bgit\b[^;&|\n]* (stash|restore|reset|show \S+:\S*|checkout(?! -[bB]))\b/;
const DELETES = /\b(rm|clean|stash)\b| -delete\b/;
const SPARSE = /\bgit\b[^;&|\n]* sparse-checkout (?!list)/;

export type Reach =
  | { kind: 'edit'; paths: string[] }
  /** `names` are the last parts of the paths that it writes to. An `open` one may write anywhere else too. */
  | { kind: 'command'; names: string[]; open: boolean; resets?: true; sparse?: true; deletes?: true };

/** `cp a.ts src` may replace `src/a.ts`. */
function copyWithin({ bare: words }: Step): string[] {
  const [source = '', target = ''] = words.slice(-2);
  return words[0] === 'cp' ? [`${basename(target)}/${basename(source)}`] : [];
}

/** `mv src old && mv new src` edits whatever both folders hold. */
function swapsFolders(steps: Step[]): boolean {
  const moves = steps.flatMap(({ bare: [program, ...rest] }) =>
    program === 'mv' ? [rest.map((path) => basename(path))] : [],
  );
  const sources = moves.flatMap((names) => names.slice(0, -1));
  return moves.some((names) => sources.some((name) => name === names.at(-1) && !extname(name)));
}

function isKnown({ words, bare }: Step): boolean {
  const line = bare.join(' ');
  const rewrites =
    REWRITES.test(line) || REWRITING_TASK.test(line) || words.some((word) => /^\w*UPDATE\w*=/.test(word));
  return [PLAIN, CHECKS_OUT, ...CHECKS].some((known) => known.test(line)) && !rewrites;
}

function commandReach(command: string): Reach | null {
  const { files, touched, unnamed } = writesOf(command);
  const steps = stepsOf(command);
  const open = unnamed || /\$\(|`/.test(command) || !steps.every(isKnown) || swapsFolders(steps);
  const names = [...files, ...touched].map((path) => basename(path)).concat(steps.flatMap(copyWithin));
  if (!open && names.length === 0) return null;
  return {
    kind: 'command',
    names,
    open,
    ...(RESETS.test(command) && { resets: true }),
    ...(DELETES.test(command) && { deletes: true }),
    ...(SPARSE.test(command) && { sparse: true }),
  };
}

/** Null for a call that only looks. */
export function reachOf({ action, command, path, paths }: ActionRow): Reach | null {
  if (action === 'read') return null;
  if (action === 'edit' && path) return { kind: 'edit', paths: paths ?? [path] };
  return command && command.length <= MAX_PARSED_CHARS
    ? commandReach(command)
    : { kind: 'command', names: [], open: true };
}
