import type { Curation } from '../api/handoff.ts';
import type { Transcript } from '../api/session.ts';
import type { Environment } from './git.ts';
import { privateAmong } from './private-files.ts';
import { readProject } from './project.ts';
import { filesQuoted, filesTouched, withoutPrivateContent } from './withhold.ts';
import { type SessionFacts, withCuration, type WorkingState, workingState } from './working-state.ts';

export interface SessionMaterial {
  summary: SessionFacts;
  transcript: Transcript;
  curation: Curation;
  /** For git. */
  env: Environment;
}

/** A session with its project, less the content of private files. */
export async function gatherState({
  summary,
  transcript,
  curation,
  env,
}: SessionMaterial): Promise<WorkingState> {
  const reading = readProject(summary.cwd, env);
  const state = withCuration(workingState(summary, transcript), curation);
  const touched = filesTouched(state);
  const hidden = await privateAmong([...touched.flat(), ...filesQuoted(state)], env);
  const shareable = withoutPrivateContent(state, transcript.rows, touched, (path) => hidden.has(path));
  return { ...shareable, project: await reading };
}
