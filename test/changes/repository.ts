// A host whose Pickles work in a git repository that the person works in too.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ChangeScope } from '../../electron/api/model/changes.ts';
import { setUp } from '../support/host.ts';
import type { World } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';

export const TEN_LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n';

export function repositoryIn(world: World, files: Record<string, string | Buffer> = {}) {
  const git = gitIn(world.project, world.home);
  const at = (path: string) => join(world.project, path);
  const write = (path: string, content: string | Buffer) => world.write(`shop/${path}`, content);
  world.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  git('init', '-q', '-b', 'main', '--template=');
  for (const [path, content] of Object.entries(files)) write(path, content);
  if (Object.keys(files).length > 0) git('add', '-A');
  if (Object.keys(files).length > 0) git('commit', '-m', 'Start');
  const script = (file: string, lines: string) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `#!/bin/sh\n${lines}\n`, { mode: 0o755 });
    return file;
  };
  const read = (path: string) => (existsSync(at(path)) ? readFileSync(at(path), 'utf8') : null);
  return {
    git,
    at,
    write,
    read,
    script,
    edit: (path: string, from: string, to: string) => write(path, read(path)!.replace(from, to)),
    hook: (name: string, lines: string) => script(at(`.git/hooks/${name}`), lines),
    /** A bare repository on disk as `origin`. */
    addRemote() {
      const bare = join(world.home, 'remote.git');
      git('init', '-q', '--bare', bare);
      git('remote', 'add', 'origin', bare);
      return gitIn(bare, world.home);
    },
  };
}

/** The changed lines of a diff. */
export const signed = (diff: string) => diff.match(/^[-+].*/gm)?.join(' ') ?? '';

/** The same of a patch with headers. */
export const linesOf = (patch: string) => signed(patch.replace(/^(---|\+\+\+) .*/gm, ''));

export async function inRepository(
  files: Record<string, string | Buffer> = {},
  options?: Parameters<typeof setUp>[0],
) {
  const context = await setUp(options);
  const changes = async ({ id } = context.pickle as { id: string }, scope: ChangeScope = 'all') =>
    (await context.call('changes', { id, scope }))!;
  return {
    ...context,
    ...repositoryIn(context.world, files),
    changes,
    /** Each file as one line: status, path, changed lines and whatever is not the usual. */
    listed: async (...args: Parameters<typeof changes>) =>
      (await changes(...args)).files.map(({ status, path, kind, diff, shared, git }) =>
        [
          status,
          path,
          signed(diff),
          kind !== 'text' && kind,
          shared && 'shared',
          git !== 'uncommitted' && git,
        ]
          .filter(Boolean)
          .join(' '),
      ),
  };
}
