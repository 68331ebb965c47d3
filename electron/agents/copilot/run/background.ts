import type { Row } from '../../../api/model/session.ts';

const COMMAND = /<command (?:started in background|with shellId: \S+ is still running)/;
const SUBAGENT = /^(?:Agent|MCP task) (?:started in|moved to) background/;

/** A further prompt leaves a background command alone. It might not spare a subagent, so that keeps its turn open. */
export function waitsForCommands(rows: readonly Row[]): boolean {
  const says = (words: RegExp) => (row: Row) => row.kind === 'action' && words.test(row.output ?? '');
  const turn = rows.slice(rows.findLastIndex(({ kind }) => kind === 'user') + 1);
  return rows.some(says(COMMAND)) && !turn.some(says(SUBAGENT));
}
