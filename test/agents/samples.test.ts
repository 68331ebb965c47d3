// Every reader on a sample of our own, held to the same facts as its recordings.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import { AGENTS } from '../../electron/agents/registry.ts';
import { agentHome } from '../support/agent-home.ts';
import {
  databaseProperties,
  documentProperties,
  growingFileProperties,
  logProperties,
} from '../support/reader-properties.ts';
import { openCatalog } from '../sessions/history.ts';
import { expectFacts, expectOnly, type Facts, sessionsIn } from './expected-facts.ts';
import { SAMPLES } from './samples/index.ts';
import { COMMAND, CWD, EDIT, LIMITED, type Step, TASK } from './samples/story.ts';

const ID = '01900001-0000-7000-8000-000000000000';
const PROPERTIES = {
  log: logProperties,
  document: documentProperties,
  text: growingFileProperties,
  database: databaseProperties,
};

const withProject = (places: Places) => ({ ...places, projects: [join(places.home, 'cellar')] });

function factsOf(steps: Step[]): Omit<Facts, 'id' | 'file' | 'cwd'> {
  const has = (kind: Step['kind']) => steps.some((step) => step.kind === kind);
  const texts = (kind: Step['kind']) =>
    steps.flatMap((step) => (step.kind === kind && 'text' in step ? step.text : []));
  return {
    userMessages: texts('prompt'),
    lastAssistantText: texts('reply').at(-1) ?? null,
    filesChanged: has('edit') ? [EDIT.path] : [],
    failedCommands: has('failingCommand') ? [COMMAND] : [],
    compacted: has('compaction'),
    rateLimited: has('limit'),
    interrupted: steps.at(-1)?.kind === 'prompt',
  };
}

describe.each(AGENTS)('the sample of $name', (agent) => {
  const sample = SAMPLES[agent.id];
  const saved = (steps: Step[]) => steps.filter(({ kind }) => !sample.lacks?.includes(kind));

  it.each([
    ['a task', saved(TASK)],
    ['a limit', saved(LIMITED)],
  ])('reads %s', async (_name, steps) => {
    const files = sample.write(ID, steps);
    const places = withProject(agentHome(files));
    const sessions = await sessionsIn(agent, places);
    const where =
      agent.id === 'aider' ? { id: sessions[0]!.nativeId, cwd: places.projects[0]! } : { id: ID, cwd: CWD };
    const facts = { ...factsOf(steps), ...where, file: Object.keys(files)[0]! };
    expectOnly(sessions, [facts]);
    expectFacts(sessions, facts, places.home);
  });

  it('is listed from its first prompt on, and not before', async () => {
    const listed = (steps: Step[]) =>
      openCatalog(withProject(agentHome(sample.write(ID, steps))), [agent]).list();
    expect(await listed([])).toEqual([]);
    expect(await listed(TASK.slice(0, 1))).toHaveLength(1);
  });

  const files = sample.write(ID, saved([...TASK, ...LIMITED]));
  PROPERTIES[sample.format]({ agent, files, file: Object.keys(files)[0]!, places: withProject });
});
