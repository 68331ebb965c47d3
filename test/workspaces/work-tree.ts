// A scratch git repository, with a data folder beside it.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { FileSnapshots } from '../../electron/workspaces/snapshots/file-snapshots.ts';

export function gitIn(cwd: string, home: string) {
  return (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      env: { HOME: home, PATH: '/usr/bin:/bin' },
      encoding: 'utf8',
      stdio: 'pipe',
    });
}

/** Every path with its type, mode and bytes. */
export function pictureOf(root: string, { skip = ['.git'] } = {}) {
  const picture: Record<string, string> = {};
  const folders = [''];
  for (const folder of folders) {
    const at = (path: string) => Buffer.from(`${root}/${path}`, 'latin1');
    for (const name of fs.readdirSync(at(folder), 'latin1')) {
      const path = folder + name;
      if (skip.includes(path)) continue;
      const stats = fs.lstatSync(at(path));
      const mode = (stats.mode & 0o7777).toString(8);
      if (stats.isDirectory()) folders.push(`${path}/`);
      if (stats.isSymbolicLink()) picture[path] = `link ${fs.readlinkSync(at(path), 'latin1')}`;
      else
        picture[path] = stats.isFile()
          ? `file ${mode} ${fs.readFileSync(at(path), 'latin1')}`
          : `folder ${mode}`;
    }
  }
  return picture;
}

/** A Pickle whose every turn is one command that does all that the test changes until it next asks anything. */
export function asOnePickle(files: FileSnapshots, owner = 'pickle') {
  let endCommand: (() => Promise<void>) | undefined;
  const rest = async () => {
    const ending = endCommand?.();
    endCommand = undefined;
    await ending;
  };
  const point = (root: string, key: string) => ({ root, key, owner, turns: [] });
  return {
    files,
    rest,
    async take(root: string, key: string) {
      await rest();
      await files.take(root, { key, owner });
      endCommand = await files.record(root, { owner, reach: { kind: 'command', names: [], open: true } });
    },
    has: async (cwd: string, key: string) => (await files.rootWith(key, cwd)) !== null,
    preview: (root: string, key: string) => rest().then(() => files.preview(point(root, key))),
    restore: (root: string, key: string) => rest().then(() => files.restore(point(root, key))),
    undo: () => files.undo(owner),
  };
}

export function workTree(files: Record<string, string | Buffer> = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'pickle-')));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  const root = join(home, 'shop');
  const dataFolder = join(home, 'data');
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  const at = (path: string) => join(root, path);
  const write = (contents: Record<string, string | Buffer>) => {
    for (const [path, content] of Object.entries(contents)) {
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.writeFileSync(at(path), content);
    }
  };
  const git = gitIn(root, home);
  fs.mkdirSync(root);
  git('init', '--template=');
  write(files);
  return {
    home,
    root,
    dataFolder,
    env,
    at,
    git,
    write,
    commit: () => git('add', '.') + git('commit', '-m', 'Work'),
    read: (path: string) => fs.readFileSync(at(path), 'utf8'),
    remove: (path: string) => fs.rmSync(at(path), { recursive: true }),
    picture: () => pictureOf(root),
    snapshots: asOnePickle(new FileSnapshots({ dataFolder, home, env })),
  };
}
