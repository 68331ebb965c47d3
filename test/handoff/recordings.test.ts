// Hands every session that a real agent recorded to every target. The recordings are kept beside the checkout.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { defaultBudget, TARGET_IDS } from '../../electron/api/model/handoff.ts';
import { AGENT_IDS } from '../../electron/api/model/session.ts';
import { briefFile, prepareLaunch } from '../../electron/handoff/launch/delivery.ts';
import { blockQuote } from '../../electron/handoff/quoting.ts';
import { programOf } from '../../electron/handoff/launch/targets.ts';
import { tokensIn } from '../../electron/handoff/brief/tokens.ts';
import { movedTo } from '../../electron/handoff/state/working-state.ts';
import { briefOf, findState, withSources } from '../../electron/host/handoff/source.ts';
import { agentHome } from '../support/agent-home.ts';
import { sectionOf } from './states.ts';

const RECORDINGS = join(import.meta.dirname, '../../../shared/recordings');

interface Expected {
  id: string;
  cwd: string;
  userMessages: string[];
  filesChanged: string[];
  parentId?: string;
  notOnDisk?: { userMessages?: string[] };
}

for (const agent of AGENT_IDS) {
  const folder = join(RECORDINGS, agent);
  it.skipIf(!existsSync(folder))(`hands each recording of ${agent} to every target`, async () => {
    const { home: project } = agentHome();
    const { home: programs } = agentHome();
    for (const target of TARGET_IDS) writeFileSync(join(programs, programOf(target)), '', { mode: 0o755 });
    const places = { ...agentHome(), env: { PATH: programs } };
    cpSync(join(folder, 'home'), places.home, { recursive: true });
    const dataFolder = join(places.home, 'data');
    const entries = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) as Expected[];
    expect(entries).not.toEqual([]);

    await withSources(dataFolder, places, async (sources) => {
      for (const entry of entries.filter(({ parentId }) => !parentId)) {
        const typed = entry.userMessages.filter((text) => !entry.notOnDisk?.userMessages?.includes(text));
        const found = await findState(sources, entry.id);
        for (const target of TARGET_IDS) {
          const brief = await briefOf(
            sources,
            { ...found, state: movedTo(found.state, project) },
            { target },
          );
          expect(tokensIn(brief.text)).toBeLessThanOrEqual(defaultBudget(target));
          for (const text of typed.slice(0, 1))
            expect(sectionOf(brief.text, 'Goal')).toContain(blockQuote(text.trim()));
          for (const text of typed) expect(brief.text).toContain(blockQuote(text.trim()));
          for (const path of entry.filesChanged)
            expect(sectionOf(brief.text, 'Changed files')).toContain(
              posix.relative(entry.cwd, posix.resolve(entry.cwd, path)),
            );

          const file = briefFile(dataFolder, brief, target);
          const { argv, cwd } = prepareLaunch(brief, file, target, { dataFolder, places });
          expect([basename(argv[0]!), argv.at(-1), cwd]).toEqual([
            programOf(target),
            target === 'aider' ? file : brief.text,
            project,
          ]);
        }
      }
    });
  });
}
