// Whether one run of a test, a linter or a build takes in another, however each is spelled.

/** They run the project's own tools, whichever those are. */
const TASK_RUNNER = /^(?:g?make|just|task|mise)$/;
/** Runners of one language's scripts, with the tools that those scripts call. */
const SCRIPT_RUNNERS = [
  [/^(?:npm|pnpm|yarn|bun|turbo|nx)$/, /^(?:node|tsx|vitest|jest|mocha|tsc|eslint|biome|vite|next)$/],
  [/^(?:tox|nox)$/, /^(?:pytest|unittest|ruff|mypy|flake8|pyright)$/],
  [/^(?:rake|rails)$/, /^(?:rspec|rubocop)$/],
] as const;
const PURPOSES = {
  test: /^(?:t|tests?|pytest|py\.test|unittest|vitest|jest|mocha|rspec|nextest)$/,
  lint: /^(?:lint|eslint|golangci-lint|clippy|ruff|flake8|rubocop)$/,
  types: /^(?:tsc|type-?check|mypy|pyright)$/,
  build: /^(?:build|compile)$/,
  vet: /^vet$/,
  everything: /^(?:check|ci|verify)$/,
};
/** As Go, Jest, Vitest and pytest name a package or a file that failed. */
const FAILED_PLACE = /^\s*FAIL(?:ED)?\s+\S*[/.]\S*/gm;
const FILTER =
  /^(?:-run|-k|-t|-g|-m|-p|-tags|--grep|--filter|--testNamePattern|--package|--project|--workspace)(?:=|$)/;
const TAKES_VALUE = /^(?:-count|-timeout|--timeout|--reporter|--config|--max-warnings|-o|-n|-j)$/;

export interface Scope {
  program: string;
  purpose: string | undefined;
  /** The names of tests or packages that it picks. */
  filters: string[];
  /** Files, folders, test names and sub-tasks. None stands for the whole project. */
  targets: string[];
}

export function scopeOf(words: string[]): Scope {
  const scope: Scope = { program: words[0] ?? '', purpose: undefined, filters: [], targets: [] };
  for (const [at, word] of words.entries()) {
    const before = words[at - 1] ?? '';
    const [task = '', part] = word.split(':');
    const purpose = scope.purpose
      ? undefined
      : Object.entries(PURPOSES).find(([, names]) => names.test(task))?.[0];
    if (FILTER.test(word) || (FILTER.test(before) && !before.includes('=')))
      scope.filters.push(...word.replace(FILTER, '').split('|').filter(Boolean));
    else if (purpose) {
      scope.purpose = purpose;
      // Scripts such as `test:e2e` are often no part of `test`.
      if (part && !/^(?:ci|all)$/.test(part)) scope.targets.push(`:${part}`);
    } else if (at > 0 && !/^(?:-.*|run|exec|check)$/.test(word) && !TAKES_VALUE.test(before))
      scope.targets.push(word.replace(/^\.(?:\/|$)|\/?\.{3}$|\/$/g, ''));
  }
  return scope;
}

function runsSameTools({ program: a }: Scope, { program: b }: Scope): boolean {
  if (a === b || TASK_RUNNER.test(a) || TASK_RUNNER.test(b)) return true;
  return SCRIPT_RUNNERS.some(([runner, tool]) =>
    runner.test(a) ? runner.test(b) || tool.test(b) : tool.test(a) && runner.test(b),
  );
}

function isAlike(later: Scope, earlier: Scope): boolean {
  if (!later.purpose) return !earlier.purpose && later.program === earlier.program;
  if (later.purpose === earlier.purpose) return runsSameTools(later, earlier);
  // Go's tests compile and vet what they test.
  const goTest = later.program === 'go' && earlier.program === 'go' && later.purpose === 'test';
  return goTest || (later.purpose === 'everything' && TASK_RUNNER.test(later.program));
}

/** Whether narrower runs took in every file or package that a wide run's output names as failed. */
export function rerunsWhatFailed(later: Scope[], earlier: Scope, output: string): boolean {
  const places = output.match(FAILED_PLACE) ?? [];
  const targets = later
    .filter(
      (one) =>
        isAlike(one, earlier) &&
        (one.filters.length === 0 || one.filters.some((name) => output.includes(name))),
    )
    .flatMap((one) => one.targets.filter(Boolean));
  return (
    places.length > 0 &&
    places.every((place) => targets.some((target) => `${place}::`.includes(`${target}::`)))
  );
}

/** Both ran in one folder. */
export function covers(later: Scope, earlier: Scope): boolean {
  if (!isAlike(later, earlier)) return false;
  if (later.filters.length > 0 && !later.filters.some((name) => earlier.filters.includes(name))) return false;
  if (!later.purpose) return later.targets.join() === earlier.targets.join();
  const within = later.targets.length > 0 ? later.targets : [''];
  return (earlier.targets.length > 0 ? earlier.targets : ['']).every((target) =>
    within.some((whole) =>
      whole === ''
        ? !target.startsWith(':')
        : target === whole || (target.startsWith(whole) && /[/:]/.test(target.charAt(whole.length))),
    ),
  );
}
