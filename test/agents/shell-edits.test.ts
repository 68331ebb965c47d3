import { expect, it } from 'vitest';
import { commandFacts } from '../../electron/agents/kit/command-facts.ts';
import { filesChanged } from '../../electron/agents/kit/describe.ts';
import type { ActionRow } from '../../electron/api/model/session.ts';
import { writesOf } from '../../electron/base/commands/shell-writes.ts';

const changedBy = (command: string, more: Partial<ActionRow> = {}, folder?: string) =>
  filesChanged([
    {
      kind: 'action',
      id: 'a',
      at: null,
      action: 'command',
      tool: 'sh',
      outcome: 'ok',
      ...commandFacts(command, '/bakery', folder),
      ...more,
    },
  ]).map((path) => path.replace('/bakery/', ''));

it.each([
  [`sed -i 's/a/b/' oven.ts "rye bread.md"`, ['oven.ts', 'rye bread.md']],
  [`sed -i '' -e 's/a/b/' -e 's/c/d/' oven.ts`, ['oven.ts']],
  [`sed -i .bak -E 's/a/b/' oven.ts`, ['oven.ts']],
  [`perl -0pi -e 's/a>b/c/' oven.ts`, ['oven.ts']],
  [`cat > notes.md <<'EOF'\nrm flour > sack\nEOF\necho done >> log.md`, ['notes.md', 'log.md']],
  [
    'cd src && echo x | tee -a a.ts >/dev/null; (cd ../docs; rm -f b.md); rm c.ts',
    ['src/a.ts', 'docs/b.md', 'src/c.ts'],
  ],
  ['git mv a.ts lib/ && cp x.ts y.ts', ['a.ts', 'lib/a.ts', 'y.ts']],
  [`bash -c 'echo 1 >| rye\\ bread.md'`, ['rye bread.md']],
  ['npx prettier --write oven.ts src', ['oven.ts']],
  ['echo 1 > /etc/oven.conf', ['/etc/oven.conf']],
  ['npm test 2>&1 > /tmp/out.log; cd /tmp; echo > x', []],
  [`grep 'a > b' oven.ts; sed -n 1p oven.ts; [[ a > b ]]; (( n > 3 )); wc < oven.ts`, []],
  ['rm -rf build; rm *.log "$file" ~/x; cd $dir && rm y', []],
  ['git rm --cached a.ts; rm .git/index.lock; touch stamp; mkdir out', []],
  [`ssh mill 'cat > sack'`, []],
])('finds what %j changes', (command, files) => expect(changedBy(command)).toEqual(files));

it('starts from the folder that the command ran in', () => {
  expect(changedBy('rm a.ts', {}, '/bakery/src')).toEqual(['src/a.ts']);
});

it('counts an edit that a failing check follows, but no other failure, refusal or command of the person’s', () => {
  expect(changedBy('sed -i s/a/b/ a.ts && npm test', { outcome: 'failed' })).toEqual(['a.ts']);
  for (const more of [{ outcome: 'failed' }, { outcome: 'interrupted' }, { byPerson: 'shared' }] as const)
    expect(changedBy('sed -i s/a/b/ a.ts', more)).toEqual([]);
});

it('tells what is only touched, and that more is written than is named', () => {
  expect(writesOf('chmod +x run.sh; rm a')).toEqual({ files: ['a'], touched: ['run.sh'], unnamed: false });
  expect(writesOf('rm -r build')).toEqual({ files: [], touched: [], unnamed: true });
});
