import { expect, it } from 'vitest';
import { isRecordable, traitsOf } from '../../electron/checkpoints/commands/classify.ts';

it.each([
  'npm test',
  'pnpm run build:web',
  'CI=1 npx vitest run src/a.test.ts 2>&1 | tail -20',
  'cd api && uv run pytest -q',
  'python3 -m mypy .',
  'cargo clippy --all-targets',
  'go vet ./...',
  './gradlew assemble',
  'timeout 60 node test/cart.test.js',
  './scripts/run-tests.sh',
  'bash -lc "make all"',
  'node_modules/.bin/tsc --noEmit',
  'npm ci && node migrate.js',
])('smart mode records %s', (command) => {
  expect(traitsOf(command, '/shop').mode).toBe('smart');
});

it.each([
  'git status && git -C web diff --stat',
  'cat test/cart.test.js | grep -n build | head',
  'echo "npm test && make"',
  "git commit -m 'Fix the test; run make'",
  'cat > notes.md <<EOF\nnpm test\nmake\nEOF',
  'mkdir build',
  'test -f build.log',
  'npm install jest',
  'tsc --version',
  'ls # then make',
])('only all mode records %s', (command) => {
  expect([traitsOf(command, '/shop').mode, isRecordable(command)]).toEqual(['all', true]);
});

it.each(['cd web', 'export CI=1; cd ..', ' ', 'PICKLE_HOME=/d /d/bin/pickle run -- npm test'])(
  'no mode records %j',
  (command) => {
    expect(isRecordable(command)).toBe(false);
  },
);

it.each([
  ['npm test', true],
  ['npm  test 2>&1', true],
  ['npm run build && npm test && echo passed', true],
  ['git stash; npm test > out.log', true],
  ['npm test | tail', true],
  ['npm test || true', true],
  ['npm test | tail; pytest | tail', false],
  ['pushd web && npm test', false],
  ['cd -P web && npm test', false],
  ['bash -c "cd web && npm test"', false],
  ['(cd web && make) && npm test', true],
  ['cd web && make && cd - && npm test', true],
  ['pushd web && make && popd && npm test', true],
  ['make || npm test', false],
  ['git stash && npm test && git stash pop', false],
  ['git checkout main && npm test && git checkout -', false],
  ['npm test && git checkout -b next', true],
  ['cd web && npm test', false],
  ['npm test -- cart', false],
])('a success of %s shows that npm test passes: %s', (command, shows) => {
  const [step] = traitsOf('npm test', '/shop').steps;
  expect(traitsOf(command, '/shop').proves.includes(step)).toBe(shows);
});

it('takes no passing tests for proof of a masked linter beside them', () => {
  const [step] = traitsOf('eslint', '/shop').steps;
  expect(traitsOf('eslint | tail', '/shop').proves).toContain(step);
  expect(traitsOf('eslint | tail; npm test', '/shop').proves).not.toContain(step);
});
