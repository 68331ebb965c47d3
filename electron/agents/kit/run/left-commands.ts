import {
  allProcesses,
  findMarked,
  type GroupedProcess,
  killIfAlive,
} from '../../../../native/os/processes.ts';
import { PICKLE_VARIABLE } from '../../runner.ts';

/** A process's start time is coarse, and an agent may announce a command just after starting it. */
const START_SLACK_MS = 1500;

/** The groups of the agent's children that began since then and have one of their own, as a command does. Null where we cannot see. */
export async function commandGroupsSince(begunAt: number, agentPid: number): Promise<number[] | null> {
  // Not by the Pickle's variable: a server that sets its title writes over its environment.
  const all = await allProcesses();
  const agent = all.flatMap(({ pid, group }) => (group === agentPid ? pid : []));
  if (agent.length === 0) return null;
  return all
    .filter(
      ({ parentPid, group, startedAt }) =>
        agent.includes(parentPid) && group !== agentPid && startedAt >= begunAt - START_SLACK_MS,
    )
    .map(({ group }) => group);
}

/** Only once the Pickle's agent has gone. What it started before `begunAt` stays. */
export async function killCommandsSince(begunAt: number, pickleId: string): Promise<void> {
  const marked = await findMarked(`${PICKLE_VARIABLE}=${pickleId}`);
  const isNew = ({ startedAt }: GroupedProcess): boolean => startedAt >= begunAt - START_SLACK_MS;
  // The person may be at work in a tmux or an editor that an earlier turn started.
  const isInOlderProgram = ({ parentPid }: GroupedProcess): boolean => {
    const parent = marked.find(({ pid }) => pid === parentPid);
    return (
      parent !== undefined && ((!isNew(parent) && parent.group === parent.pid) || isInOlderProgram(parent))
    );
  };
  for (const { pid } of marked.filter((one) => isNew(one) && !isInOlderProgram(one)))
    killIfAlive(pid, 'SIGKILL');
}
