import { statSync } from 'node:fs';
import { agentById } from '../../agents/registry.ts';
import { RunExit, UntrustedFolder } from '../../agents/runner.ts';
import { causeOf, phrase, phraseOf, Refusal } from '../../api/language.ts';
import type { AgentId } from '../../api/model/agents.ts';
import type { Problem } from '../../api/model/pickle.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';
import type { PickleModel } from '../state/model.ts';

export class FolderGone extends Refusal {}

/** Such a problem shows before there is a message to send, and is over once a run has started. */
export function isWithFolder(problem: Problem | null): boolean {
  return problem?.kind === 'folder-gone' || problem?.kind === 'untrusted';
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Names the cure. Only a Pickle's worktree can be made again. */
export function folderGone(
  { id, agent, cwd }: { id: string; agent: AgentId; cwd: string },
  isPickle: boolean,
): FolderGone {
  const worktree = isPickle && worktreeAt(cwd);
  if (worktree && !isFolder(worktree.path) && isFolder(worktree.project))
    return new FolderGone(
      'Its worktree is gone. Make it again on its card, or with “pickle worktree {{id}} --restore”.',
      { id },
    );
  return agentById(agent)?.runner
    ? new FolderGone(
        'The folder {{cwd}} is gone. Put it back, or say where it is now with “pickle relocate {{id}} DIR”.',
        { cwd, id },
      )
    : new FolderGone('The folder {{cwd}} is gone. Put it back, or hand this session off.', { cwd });
}

/** Names the cause and the cure for whatever kept a message from reaching the agent. */
export function problemOf(error: unknown, { runner, agentName: agent }: PickleModel): Problem {
  if (error instanceof FolderGone) return { kind: 'folder-gone', phrase: error.phrase };
  if (error instanceof UntrustedFolder) return { kind: 'untrusted', phrase: error.phrase };
  const cause = causeOf(error);
  if (runner.isLoginFailure(cause)) {
    const words = phrase('{{agent}} is not logged in to a model that it can use. Log in, then resume.', {
      agent,
    });
    const cure = phrase('{{agent}} is not logged in. Run “{{command}}” in a terminal, then retry.', {
      agent,
      command: runner.loginCommand,
    });
    return runner.bundled ? { kind: 'no-model', phrase: words } : { kind: 'login', phrase: cure };
  }
  if (/ENOSPC|EDQUOT/.test(cause)) {
    const words = phrase(
      'The disk is full, so {{agent}} cannot write its session file. Free some space, then try again.',
      { agent },
    );
    return { kind: 'other', phrase: words };
  }
  return { kind: error instanceof RunExit ? 'crashed' : 'other', phrase: phraseOf(error) };
}
