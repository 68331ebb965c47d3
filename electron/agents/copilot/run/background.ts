import type { Row } from '../../../api/model/session.ts';
import { actionsOf } from '../../kit/describe.ts';
import type { CopilotAction } from '../read/log.ts';

const COMMAND = /<command (?:started in background|with shellId: \S+ is still running)/;
const SUBAGENT = /^(?:Agent|MCP task) (?:started in|moved to) background/;

/** A further prompt leaves a background command alone. It might not spare a subagent, so that keeps its turn open. */
export function waitsForCommands(rows: readonly Row[]): boolean {
  const turn = rows.slice(rows.findLastIndex(({ kind }) => kind === 'user') + 1);
  const leftCommand = ({ output = '' }: CopilotAction): boolean => COMMAND.test(output);
  const leftSubagent = ({ output = '', subagentEnded }: CopilotAction): boolean =>
    SUBAGENT.test(output) && !subagentEnded;
  return actionsOf(rows).some(leftCommand) && !actionsOf(turn).some(leftSubagent);
}
