import type { Curation } from '../../api/model/handoff.ts';
import type { Transcript } from '../../api/model/session.ts';
import type { Environment } from './git.ts';
import { privateAmong } from './private-files.ts';
import { readProject } from './project.ts';
import { shellChanges } from './shell-changes.ts';
import { filesQuoted, filesTouched, withoutPrivateContent } from './withhold.ts';
import { type SessionFacts, withCuration, type WorkingState, workingState } from './working-state.ts';

export interface SessionMaterial {
  summary: SessionFacts;
  transcript: Transcript;
  curation: Curation;
  /** The messages in the queue, for a Pickle. */
  waiting?: string[];
  /** For git. */
  env: Environment;
}

/** A session with its project, less the content of private files. */
export async function gatherState({
  summary,
  transcript,
  curation,
  waiting,
  env,
}: SessionMaterial): Promise<WorkingState> {
  const reading = readProject(summary.cwd, env);
  const changing = shellChanges(summary.cwd, transcript.rows, env);
  const state = { ...withCuration(workingState(summary, transcript), curation), waiting };
  const touched = filesTouched(state);
  const hidden = await privateAmong([...touched.flat(), ...filesQuoted(state)], env);
  const shareable = withoutPrivateContent(state, transcript.rows, touched, (path) => hidden.has(path));
  const changes = await changing;
  const actions = shareable.actions.map((action) => ({ ...action, changed: changes.get(action.rowId) }));
  return { ...shareable, actions, project: await reading };
}
