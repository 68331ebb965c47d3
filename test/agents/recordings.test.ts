// Checks every reader against files that the real agent wrote. The recordings are kept beside the checkout.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { AGENTS } from '../../electron/agents/registry.ts';
import { placesAt } from '../support/agent-home.ts';
import { expectFacts, expectOnly, type Facts, type Session, sessionsIn } from './expected-facts.ts';

const RECORDINGS = join(import.meta.dirname, '../../../shared/recordings');

for (const agent of AGENTS) {
  const folder = join(RECORDINGS, agent.id);
  if (!existsSync(folder)) {
    it.skip(`${agent.name} has no recordings in ../shared`);
    continue;
  }

  describe(`recordings of ${agent.name}`, () => {
    const entries = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) as (Facts & {
      scenario: string;
    })[];
    let sessions: Session[];
    let home: string;

    beforeAll(async () => {
      // A copy, because opening a database may fold its -wal in.
      home = mkdtempSync(join(tmpdir(), 'pickle-recording-'));
      cpSync(join(folder, 'home'), home, { recursive: true });
      sessions = await sessionsIn(agent, placesAt(home));
    });
    afterAll(() => rmSync(home, { recursive: true, force: true }));

    it('lists each recorded session once, and no other', () => expectOnly(sessions, entries));

    it.each(entries)('reads $scenario', (entry) => expectFacts(sessions, entry, home));
  });
}
