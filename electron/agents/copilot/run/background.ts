import type { Row } from '../../../api/model/session.ts';
import type { CommandCount } from '../../acp/profile.ts';
import { actionsOf } from '../../kit/describe.ts';
import type { CopilotAction } from '../read/log.ts';

const BEGAN =
  /<command (?:started in background with shellId: (\S+)>|with shellId: (\S+) is still running after)/;
const ENDED = /(?:shellId|<command with id): (\S+) (?:completed|exited|stopped|ha[sd] already|was already)/;
const SUBAGENT = /^(?:Agent|MCP task) (?:started in|moved to) background/;

/** A further prompt leaves a background command alone. It might not spare a subagent, so that keeps its turn open. */
export function waitsForCommands(rows: readonly Row[]): boolean {
  const turn = rows.slice(rows.findLastIndex(({ kind }) => kind === 'user') + 1);
  const leftCommand = ({ output = '' }: CopilotAction): boolean => BEGAN.test(output);
  const leftSubagent = ({ output = '', subagentEnded }: CopilotAction): boolean =>
    SUBAGENT.test(output) && !subagentEnded;
  return actionsOf(rows).some(leftCommand) && !actionsOf(turn).some(leftSubagent);
}

export function countCommands(rows: readonly Row[]): CommandCount {
  const open = new Set<string | undefined>();
  let heard = 0;
  for (const { output = '' } of actionsOf(rows)) {
    const began = BEGAN.exec(output);
    if (began) open.add(began[1] ?? began[2]);
    else if (open.delete(ENDED.exec(output)?.[1])) heard++;
  }
  return { begun: heard + open.size, heard };
}
