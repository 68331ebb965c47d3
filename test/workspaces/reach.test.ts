import { expect, test } from 'vitest';
import { reachOf } from '../../electron/workspaces/snapshots/changes/reach.ts';

const reach = (command: string) =>
  reachOf({ kind: 'action', id: '', at: null, action: 'command', tool: 'bash', outcome: 'running', command });

test.for([
  'ls *.ts',
  'grep -rn "a" . 2>/dev/null | head',
  'cd web && npm test 2>&1 | tail',
  "sed -n '1,5p' a",
  'git diff',
  'git --no-pager -C web diff',
  'mkdir -p src && npm run test:unit',
  'make -j4 test',
  './gradlew test --tests Cart',
  'dotnet test',
  'tox -q -e lint',
  'npm run lint:css',
  'npx tsc --noEmit',
  'gh run watch',
])('%s only looks', (command) => expect(reach(command)).toBeNull());

test.for(['jj new main && jj st', 'jj git fetch; jj rebase -d main', 'git lfs pull'])(
  'what %s checks out is nobody’s',
  (command) => expect(reach(command)).toBeNull(),
);

test.for([
  ['sleep 3; cat in.txt > "out/my file.txt"', 'my file.txt'],
  ['mv old.ts src/new.ts', 'new.ts'],
  ["sed -i 's/a/b/' src/cart.ts", 'cart.ts'],
])('%s writes only what it names', ([command, name]) => {
  expect(reach(command)).toEqual({ kind: 'command', names: expect.arrayContaining([name]), open: false });
});

test.for([
  'rm *.txt',
  'cp *.ts src',
  'cp -r ../template/. .',
  'echo x > $FILE',
  'echo $(make)',
  'grep -rl A src | xargs sed -i s/A/B/',
  'find . -name a -delete',
  'npx eslint --fix',
  'npm test -- -u',
  'npm run lint:fix',
  'npm run test:snapshots',
  'UPDATE_SNAPSHOTS=1 npm test',
  'tox -e format',
  'mv src old && mv new src',
  'make test format',
  'npx tsc',
  'git -C web stash',
  'git stash',
  'jj restore',
  'python gen.py',
])('%s may write anywhere', (command) => expect(reach(command)).toMatchObject({ open: true }));
