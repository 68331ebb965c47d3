// What every runner must do. A test is left out only where the runner's capabilities say that it cannot.
import { describe } from 'vitest';
import type { AgentId } from '../../../electron/api/model/agents.ts';
import { changesContract } from './changes.ts';
import { crashContract } from './crash.ts';
import { fileSyncContract } from './file-sync.ts';
import { queueContract } from './queue.ts';
import { rewindContract } from './rewind.ts';
import { subjectOf } from './subject.ts';

export function runnerContract(agent: AgentId) {
  describe(`the contract, on ${agent}`, () => {
    for (const part of [queueContract, crashContract, rewindContract, changesContract, fileSyncContract])
      part(subjectOf(agent));
  });
}
