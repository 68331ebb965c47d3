// What kind of thing a simple command does, going by its words.
import { basename } from 'node:path';

export const anyOf = (words: string): RegExp => new RegExp(`^(${words.trim().replace(/\s+/g, '|')})$`);

/** They run the command that follows their options. */
const PREFIX = anyOf(`\\w+=[^]* -.* \\d+[smh]? [{!] if then else elif do while until
  env time timeout nice nohup sudo exec npx bunx pnpx uvx xvfb-run`);
const RUNNER = anyOf('uv poetry pipenv pdm hatch bundle rye');
export const SHELL_STATE = anyOf(
  'cd pushd popd export unset set source \\. alias exit true false : for done fi }',
);
const READ_ONLY =
  anyOf(`ls ll pwd cat head tail less more wc echo printf grep egrep rg ag find fd tree stat file du df
  which type command whoami date sleep sort uniq cut tr awk sed jq diff cmp test \\[\\[? ps printenv uname nl tee
  basename dirname realpath readlink xxd od`);
const READ_ONLY_GIT = anyOf(`status log diff show branch rev-parse ls-files ls-tree blame grep remote describe
  shortlog reflog cat-file`);
const CHECKER =
  anyOf(`pytest py.test tox nox unittest jest vitest mocha ava playwright cypress rspec phpunit pest ctest bats
  make gmake cmake ninja meson bazel gradlew? mvnw? sbt xcodebuild msbuild gcc g\\+\\+ cc clang clang\\+\\+ rustc javac swiftc
  tsc tsgo vue-tsc webpack rollup esbuild tsup eslint biome oxlint prettier stylelint ruff flake8 pylint black isort mypy
  pyright rubocop golangci-lint staticcheck shellcheck swiftlint phpstan pre-commit depcruise`);
/** What these do depends on the task or script that they are given. */
const TASK_RUNNER =
  anyOf(`npm pnpm yarn bun deno node tsx ts-node python[\\d.]* ruby php bash sh zsh cargo go dotnet swift
  mix rake rails just task mise turbo nx lerna composer flutter dart zig stack cabal docker vite next ng astro terraform`);
const CHECK_WORD =
  /(^|[^a-z])(tests?|specs?|e2e|build|compile|lint|check|typecheck|tsc|verify|validate|clippy|vet|nextest|analyze)($|[^a-z])/i;
const PACKAGE_VERB = anyOf('install i add remove uninstall view info get');

/** The program and its arguments, without whatever only launches it. */
export function unwrapped(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  const [program = '', ...rest] = start < 0 ? [] : words.slice(start);
  const [verb = ''] = rest;
  if (program === 'mise' && /^(exec|x)$/.test(verb) && rest.includes('--'))
    return unwrapped(rest.slice(rest.indexOf('--') + 1));
  const runs = RUNNER.test(program)
    ? /^(run|exec)$/.test(verb)
    : program.startsWith('python') && verb === '-m';
  return runs ? unwrapped(rest.slice(1)) : [basename(program), ...rest];
}

export function doesWork([program = '', ...rest]: string[]): boolean {
  if (!program || SHELL_STATE.test(program) || rest.some((word) => /^--(version|help)$/.test(word)))
    return false;
  if (program !== 'git') return !READ_ONLY.test(program);
  return !READ_ONLY_GIT.test(
    rest.find((word, at) => !word.startsWith('-') && !/^-[Cc]$/.test(rest[at - 1] ?? '')) ?? '',
  );
}

/** A test, a build, a linter or a type check. */
export function isCheck([program = '', ...rest]: string[]): boolean {
  if (CHECKER.test(program) || CHECK_WORD.test(program)) return true;
  if (!TASK_RUNNER.test(program) || PACKAGE_VERB.test(rest[0] ?? '')) return false;
  return rest.some(
    (word) => !/\s/.test(word) && (word === 't' || CHECKER.test(word) || CHECK_WORD.test(word)),
  );
}

export function isTest(words: string[]): boolean {
  return /test|spec|mocha|jest/.test(words.slice(0, 3).join(' '));
}
