import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { causeOf, Refusal } from '../../api/language.ts';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { requireProgram, runAsPerson } from '../as-person.ts';
import { git, isFindersChange } from '../git.ts';

/** Checking out or deleting a large tree is slow. */
const TIMEOUT_MS = 10 * 60_000;
/** With this, git says that it does not know an option. */
const USAGE_EXIT = 129;
/** A hook may be a file of the repository, so it runs only for what is done as the person. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** Moves one ref, and does nothing else. */
export const LOCAL_FETCH = [
  'fetch',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

interface GitFailure {
  code?: unknown;
  stdout?: Buffer;
}

export interface Status {
  /** Staged, unstaged and untracked. */
  changed: string[];
  /** A folder that is ignored whole stands for its files, and ends in a slash. */
  ignored: string[];
}

export const branchRef = (branch: string): string => `refs/heads/${branch}`;

export const fieldsOf = (output: string): string[] => output.split('\0').filter(Boolean);

/** For `a/b/c`, these are `a` and `a/b`. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index));

function refusalFrom(output: string): Refusal {
  const cause = /^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output.split('\n', 1).join('');
  return new Refusal('git refused: {{cause}}', { cause });
}

/** One work tree, to run git in. A failure is a refusal of one line. */
export class Checkout {
  constructor(
    readonly root: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static async containing(cwd: string, env: NodeJS.ProcessEnv): Promise<Checkout> {
    const inside = new Checkout(cwd, { ...env, LC_ALL: 'C' });
    const root = await inside.run('rev-parse', '--show-toplevel').catch((error: unknown) => {
      const isPlain = /not a git repository|in a work tree/.test(causeOf(error));
      throw isPlain ? new Refusal('{{folder}} is not in a git repository.', { folder: cwd }) : error;
    });
    return new Checkout(resolve(root), env);
  }

  at(root: string): Checkout {
    return new Checkout(root, this.env);
  }

  /** Its output, without the last line break. */
  run(...args: string[]): Promise<string> {
    return this.output(args).catch((error: unknown) => this.refuse(error));
  }

  /** For a command that may sign or run a hook. */
  async runAsPerson(...args: string[]): Promise<string> {
    const { ok, output, stdout } = await runAsPerson(['git', ...args], { cwd: this.root, env: this.env });
    if (!ok) throw refusalFrom(output);
    return stdout.trim();
  }

  /** For a command whose exit code 1 is an answer. */
  ask(args: string[], input?: string): Promise<{ yes: boolean; output: string }> {
    return this.output(args, input).then(
      (output) => ({ yes: true, output }),
      (error: unknown) => {
        const { code, stdout = '' } = error as GitFailure;
        return code === 1 ? { yes: false, output: stdout.toString() } : this.refuse(error);
      },
    );
  }

  async commitOf(name: string): Promise<string | null> {
    return (await this.ask(['rev-parse', '--verify', '--quiet', `${name}^{commit}`])).output || null;
  }

  async setting(name: string, type: 'bool' | 'bool-or-str'): Promise<string> {
    return (await this.ask(['config', `--type=${type}`, name])).output;
  }

  /** The work tree that has the branch checked out, or else an empty string. */
  async holderOf(branch: string): Promise<string> {
    const found = await this.run('for-each-ref', '--format=%(refname) %(worktreepath)', branchRef(branch));
    const lead = `${branchRef(branch)} `;
    return found.startsWith(lead) ? found.slice(lead.length) : '';
  }

  async status(): Promise<Status> {
    const listing = await this.run(
      ...['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=none'],
      ...['--untracked-files=all', '--ignored=matching'],
    );
    const status: Status = { changed: [], ignored: [] };
    for (const line of fieldsOf(listing))
      if (!isFindersChange(line)) status[line.startsWith('!!') ? 'ignored' : 'changed'].push(line.slice(3));
    return status;
  }

  /** `unwatched` are the files whose changes git has been told to pass over. */
  async index(): Promise<{ submodules: { path: string; commit: string }[]; unwatched: string[] }> {
    const entries = fieldsOf(await this.run('ls-files', '-z', '-v', '--stage')).map((line) => {
      const [tag = '', mode, commit = ''] = line.split(' ', 3);
      return { tag, mode, commit, path: line.slice(line.indexOf('\t') + 1) };
    });
    return {
      submodules: entries.filter(({ mode }) => mode === GIT_MODE.submodule),
      unwatched: entries.flatMap(({ tag, path }) => (/[a-zS]/.test(tag) ? path : [])),
    };
  }

  private async output(args: string[], input?: string): Promise<string> {
    const output = await git(this.root, this.env, [...NO_HOOKS, ...args], { input, timeout: TIMEOUT_MS });
    return output.toString().replace(/\n$/, '');
  }

  private refuse(error: unknown): never {
    const { code } = error as GitFailure;
    if (!existsSync(this.root))
      throw new Refusal('The folder {{folder}} does not exist.', { folder: this.root });
    if (code === 'ENOENT') requireProgram(this.env, 'git');
    if (code === USAGE_EXIT) throw new Refusal('This git is too old for that. Update it to 2.38 or later.');
    throw refusalFrom(causeOf(error));
  }
}
