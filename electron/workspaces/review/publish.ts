// Pushes the branch, and opens a pull request, through the person's own `git` and `gh`.
import { Refusal } from '../../api/language.ts';
import type { ToolOutcome } from '../../api/model/changes.ts';
import { requireProgram, runAsPerson } from '../as-person.ts';
import { gitText } from '../git.ts';
import type { Checkout } from './checkout.ts';

const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** Only this branch, to one of the same name, and never by force. `base` is where a pull request should land. */
export async function publish(
  { root, env, branch, head }: Checkout,
  { pullRequest, base, signal }: { pullRequest: boolean; base?: string | null; signal: AbortSignal },
): Promise<ToolOutcome & { url: string | null }> {
  if (!branch) throw new Refusal('There is no branch to push: HEAD is detached.');
  if (!head.commit) throw new Refusal('There is no commit to push yet.');
  const ask = async (...args: string[]): Promise<string> => (await gitText(root, env, args))?.trim() ?? '';
  const remotes = (await ask('remote')).split('\n').filter(Boolean);
  const upstream = await ask('config', `branch.${branch}.remote`);
  const remote = [
    await ask('config', `branch.${branch}.pushRemote`),
    await ask('config', 'remote.pushDefault'),
    upstream,
    'origin',
    remotes.length === 1 ? remotes[0] : '',
  ].find((name) => name && remotes.includes(name));
  if (!remote) throw new Refusal('This branch has no remote to push to.');

  if (pullRequest) {
    requireProgram(env, 'gh');
    const prefix = `refs/remotes/${remote}/`;
    const theirs = (await ask('symbolic-ref', '--quiet', `${prefix}HEAD`)).slice(prefix.length);
    // The push that comes first would land the work with no review.
    if ((theirs ? [theirs] : USUAL_DEFAULT_BRANCHES).includes(branch))
      throw new Refusal('A pull request needs a branch of its own, and {{branch}} is the default one.', {
        branch,
      });
  }

  const errand = { cwd: root, env, signal };
  const ref = `refs/heads/${branch}`;
  const tracking = upstream ? [] : ['--set-upstream'];
  const pushed = await runAsPerson(['git', 'push', ...tracking, '--', remote, `${ref}:${ref}`], errand);
  if (!pushed.ok || !pullRequest) return { ok: pushed.ok, output: pushed.output, url: null };

  const opened = await runAsPerson(
    ['gh', 'pr', 'create', '--fill', ...(base ? ['--base', base] : [])],
    errand,
  );
  // When the branch has one already, gh fails and names it. The push has then brought it up to date.
  const exists = !opened.ok && opened.output.includes('already exists');
  const url =
    opened.ok || exists
      ? ((opened.ok ? opened.stdout : opened.output).match(/https?:\/\/\S+/g)?.at(-1) ?? null)
      : null;
  return { ok: opened.ok || url !== null, output: `${pushed.output}\n${opened.output}`.trim(), url };
}
