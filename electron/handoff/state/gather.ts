import { actionsOf, filesChanged } from '../../agents/kit/describe.ts';
import type { Curation } from '../../api/model/handoff.ts';
import type { Transcript } from '../../api/model/session.ts';
import { readProject } from './project.ts';
import { shellChanges } from './shell-changes.ts';
import { withoutPrivateContent } from './withhold.ts';
import { type SessionFacts, withCuration, type WorkingState, workingState } from './working-state.ts';

export interface SessionMaterial {
  summary: SessionFacts;
  transcript: Transcript;
  curation: Curation;
  /** By the session and its subagents. */
  filesChanged?: string[];
  /** The messages in the queue, for a Pickle. */
  waiting?: string[];
  /** Where the person says that the project is now. */
  projectNow?: string;
  /** For git. */
  env: NodeJS.ProcessEnv;
}

/** A session with its project, less the content of private files. */
export async function gatherState({
  summary,
  transcript,
  curation,
  filesChanged: ofFamily = [],
  waiting,
  projectNow,
  env,
}: SessionMaterial): Promise<WorkingState> {
  const reading = readProject(summary.cwd, env);
  const changing = shellChanges(summary.cwd, transcript.rows, env);
  const state = { ...withCuration(workingState(summary, transcript), curation), waiting };
  const shareable = await withoutPrivateContent(state, transcript.rows, env, projectNow);
  const changes = await changing;
  const changedBy = new Map(
    actionsOf(transcript.rows).map((row) => [
      row.id,
      [...filesChanged([row]), ...(changes.get(row.id) ?? [])],
    ]),
  );
  const actions = shareable.actions.map((action) => {
    const changed = action.command === undefined ? undefined : changedBy.get(action.rowId);
    return changed?.length ? { ...action, changed: [...new Set(changed)] } : action;
  });
  const own = new Set([...changedBy.values()].flat());
  const changedBySubagents = ofFamily.filter((path) => !own.has(path));
  return { ...shareable, actions, changedBySubagents, project: await reading };
}
