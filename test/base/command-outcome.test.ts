import { expect, it } from 'vitest';
import { commandOutcome } from '../../electron/base/commands/command-outcome.ts';

const GO_PASS = 'ok  \tshop/cart\t0.2s\n';

it.each([
  'npm test 2>&1 | tail -20',
  'npm test |& tee out.log',
  'npm test || true',
  'npm test; echo finished',
  'npm test > out.log 2>&1\ncat out.log',
  'cd web && (npm test | head -50) && echo finished',
  'bash -lc "npm test | tail"',
  "sh -c 'npm test' | tail",
  'out=$(npm test); echo "$out"',
  'if npm test; then ls; fi',
  'node cart.js | tail',
  'set -e; set +e; npm test; echo finished',
  '(set -e; cd web); npm test; echo finished',
  '(set -e; npm test; ls); echo finished',
  'set -o pipefail; set +o pipefail; npm test | tail',
])('the output decides %j', (command) => {
  const outcomes = ['Tests: 1 failed, 2 passed', 'Tests: 3 passed, 3 total', 'Starting'];
  expect(outcomes.map((output) => commandOutcome(command, 'ok', output))).toEqual([
    'failed',
    'ok',
    'unknown',
  ]);
});

it.each([
  'npm test',
  'git stash; npm test && echo finished',
  'set -o pipefail; npm test | tail',
  'set -euo pipefail\nnpm test | tee out.log\necho finished',
  'npm test || exit 1; echo finished',
  'npm test; exit $?',
  'bash -c "set -e; npm test; ls"',
  'grep -r FAIL logs | head',
])('the exit status decides %j', (command) => {
  expect(commandOutcome(command, 'ok', '1 failed')).toBe('ok');
  expect(commandOutcome(command, 'failed', '3 passed')).toBe('failed');
});

it.each([
  '1 failed',
  '\u001b[31m Tests  2 failed | 8 passed (10)\u001b[0m\r\n',
  '=== 1 failed, 4 passed in 0.12s ===',
  '  3 passing (9ms)\n  1 failing',
  'ℹ pass 3\nℹ fail 1',
  `${GO_PASS}FAIL\tshop/tax\t0.1s`,
  'test result: FAILED. 3 passed; 1 failed; 0 ignored',
  'FAILED (failures=1)',
  ' Tests  8 passed (8)\n Errors  1 error',
  'ℹ fail 0\nℹ cancelled 1',
  '✖ failing tests:',
  '[warn] Code style issues found in 2 files.',
  'cart.py:3:1: F401 os imported but unused',
  '5 examples, 1 failure',
  '0 examples, 0 failures, 1 error occurred outside of examples',
  'Jest: "global" coverage threshold for lines (90%) not met: 50%\nTests: 3 passed, 3 total',
  'Jest: Coverage for lines (50%) does not meet "global" threshold (90%)\nTests: 3 passed, 3 total',
  '!!!!!!!! KeyboardInterrupt !!!!!!!!\n=== 1 passed in 0.52s ===',
  'Test Suites: 1 failed, 1 passed, 2 total\nTests: 1 passed, 1 total',
  'Tests run: 4, Failures: 1, Errors: 0',
  "src/a.ts(3,7): error TS2322: Type 'string' is not assignable",
  'cart.c:4:1: error: expected a semicolon',
  '✖ 3 problems (2 errors, 1 warning)',
  'make: *** [all] Error 2',
  '/bin/bash: line 1: pytest: command not found',
])('%j is a failure', (output) => {
  expect(commandOutcome('make check | tail', 'ok', output)).toBe('failed');
});

it.each([
  '✓ reports 2 failed logins\n Tests  8 passed (8)',
  '3 passed, 0 failed',
  '=== 4 passed, 1 xfailed in 0.12s ===',
  '# pass 3\n# fail 0',
  GO_PASS,
  'test result: ok. 3 passed; 0 failed; 0 ignored',
  'Ran 3 tests in 0.001s\n\nOK',
  '5 examples, 0 failures',
])('%j is a pass', (output) => {
  expect(commandOutcome('make check | tail', 'ok', output)).toBe('ok');
});

it.each([
  ['npm test | grep FAIL', 'failed', '', 'unknown'],
  ['npm test | grep FAIL', 'ok', 'FAIL cart.test.js', 'failed'],
  ['npm run build && npm test | grep -c FAIL', 'failed', '0', 'unknown'],
  ['npm test | tee log; grep FAIL log', 'failed', '3 passed', 'ok'],
  ['set -o pipefail; npm test | head -1', 'failed', 'Starting', 'unknown'],
  ['npm run build && npm test | tail', 'failed', 'No such script', 'failed'],
  ['go test ./... | head -1', 'ok', GO_PASS, 'unknown'],
  ['go test ./... | grep ok', 'ok', GO_PASS, 'unknown'],
  ['go test ./... | grep -E "^(ok|FAIL)"', 'ok', GO_PASS, 'ok'],
  ['vitest run | grep Tests', 'ok', 'Tests  1 passed (1)', 'unknown'],
  ['vitest run | tail -4', 'ok', 'Tests  1 passed (1)\nStart at  10:00:00\nDuration  1s', 'unknown'],
  ['vitest run | tail -4', 'ok', 'Test Files  1 passed (1)\nTests  1 passed (1)\nStart at\nDuration', 'ok'],
  ['echo tests; vitest run | tail -3', 'ok', 'tests\nTests  1 passed (1)\nStart at\nDuration', 'unknown'],
  ['go test ./... | sort | tail -1', 'ok', GO_PASS, 'unknown'],
  ['tsc | head -4; pytest | tail', 'ok', 'one\ntwo\nthree\n3 passed', 'ok'],
  ['./gradlew test | grep BUILD', 'ok', 'BUILD SUCCESSFUL in 2s', 'ok'],
  ['vitest run | grep Test', 'ok', 'Test Files  1 passed (1)\nTests  1 passed (1)', 'ok'],
  ['npm test | grep -E "^# (pass|fail)"', 'ok', '# pass 3\n# fail 0', 'ok'],
  ['pytest | sed s/a/b/ | cut -c1-80', 'ok', '3 passed', 'ok'],
  ['pytest | sed -n 1,3p', 'ok', '3 passed', 'unknown'],
  ['./test.sh | head -3', 'ok', 'cart\n3 passed\ntax\n', 'unknown'],
  ['./test.sh | head -3', 'ok', 'cart\n3 passed', 'unknown'],
  ['./test.sh | head -c 14', 'ok', 'cart\n3 passed', 'unknown'],
  ['./test.sh | head -12', 'ok', 'cart\n3 passed', 'ok'],
  ['golangci-lint run | tail; go test ./... | grep cart', 'ok', '0 issues.', 'unknown'],
  ['tsc; echo "exit: $?"', 'ok', 'exit: 2', 'failed'],
  ['tsc; echo "exit: $?"', 'ok', 'exit: 0', 'ok'],
  ['tsc; echo "exit: $?"; jest; echo "exit: $?"', 'ok', 'exit: 2\nexit: 0', 'failed'],
  ['tsc; echo "exit: $?"; jest; echo "exit: $?"', 'ok', 'exit: 0\nexit: 0', 'ok'],
  ['tsc; echo "exit: $?"; ls; echo "exit: $?"', 'ok', 'exit: 2\nexit: 0', 'failed'],
  ['tsc; echo $?; wc -l < a', 'ok', '2\n0', 'unknown'],
  ['tsc; echo $?', 'ok', '3\n0', 'ok'],
  ['tsc | tail; echo "exit: $?"', 'ok', 'exit: 0', 'unknown'],
  ['tsc | tail; echo "exit: ${PIPESTATUS[0]}"', 'ok', 'exit: 2', 'failed'],
  ['tsc && echo good || echo bad', 'ok', 'bad', 'failed'],
  ['tsc && echo good || echo bad', 'ok', 'good', 'ok'],
  ['tsc | head && echo good', 'ok', 'good', 'unknown'],
  ['gh run view --log | tail', 'ok', '1 failed', 'unknown'],
  ['git push | tail', 'ok', 'fatal: no upstream', 'failed'],
] as const)('%j, which ended %s and printed %j, is %s', (command, exit, output, outcome) => {
  expect(commandOutcome(command, exit, output)).toBe(outcome);
});
