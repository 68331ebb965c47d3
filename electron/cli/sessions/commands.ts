import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { LINK_TARGETS } from '../../api/model/checkpoints.ts';
import { AGENT_IDS, type AgentId } from '../../api/model/session.ts';
import { USAGE_GROUPINGS } from '../../api/model/usage.ts';
import { print, wantsJson } from '../kit/output.ts';
import { addLookupCommands, projectOption } from './lookup-commands.ts';
import { actionLine, conversationText } from './session-text.ts';
import type { UsageOptions } from './usage.ts';

function agentList(text: string, earlier: AgentId[] = []): AgentId[] {
  const agents = text.split(',').map((name) => {
    const agent = AGENT_IDS.find((id) => id === name.trim());
    if (!agent) throw new InvalidArgumentError(`Allowed choices are ${AGENT_IDS.join(', ')}.`);
    return agent;
  });
  return [...earlier, ...agents];
}

function day(text: string): string {
  // February 30 would be read as a day in March.
  if (Number.isNaN(Date.parse(text)) || new Date(text).toISOString().slice(0, 10) !== text)
    throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
  return text;
}

function addAgentCommands(program: Command): void {
  program
    .command('detect')
    .description('Which agents are installed, and how many sessions each has')
    .action(async (_options: object, command: Command) => {
      const { detectAgents, detectionLines } = await import('./agents.ts');
      print(command, await detectAgents(), (agents) => detectionLines(agents).join('\n'));
    });

  program
    .command('info')
    .description("Where our data and each agent's sessions are")
    .action(async (_options: object, command: Command) => {
      const { gatherInfo, infoText } = await import('./agents.ts');
      print(command, gatherInfo(), infoText);
    });

  program
    .command('capabilities')
    .description('What works with each agent')
    .addArgument(new Argument('[agent]', 'only this one').choices(LINK_TARGETS))
    .action(async (agent: string | undefined, _options: object, command: Command) => {
      const { allCapabilities, capabilityTable } = await import('./capabilities.ts');
      const rows = allCapabilities().filter((row) => (agent ?? row.agent) === row.agent);
      print(command, agent ? rows[0] : rows, () => capabilityTable(rows));
    });
}

export function addSessionCommands(program: Command): void {
  program.commandsGroup('Any session (no host needed):');
  addAgentCommands(program);
  addLookupCommands(program);

  program
    .command('show <id>')
    .description('One session in full')
    .action(async (id: string, _options: object, command: Command) => {
      const { showSession, withEstimate } = await import('./show-session.ts');
      print(command, await withEstimate(await showSession(id)), conversationText);
    });

  program
    .command('usage')
    .description('Tokens and estimated cost, and what is left of a plan’s quota')
    .option('--since <date>', 'from this day on, as YYYY-MM-DD', day)
    .addOption(new Option('--by <group>', 'one row for each').choices(USAGE_GROUPINGS).default('day'))
    .addOption(new Option('--quota', 'only the quotas').conflicts(['since', 'by']))
    .action(async (options: UsageOptions, command: Command) => {
      const { printUsage } = await import('./usage.ts');
      await printUsage(options, command);
    });

  program
    .command('actions <id>')
    .description("A session's tool calls, numbered as “curate” takes them")
    .action(async (id: string, _options: object, command: Command) => {
      const { showSession } = await import('./show-session.ts');
      const { actions } = await showSession(id);
      print(command, actions, () => actions.map(actionLine).join('\n') || 'No actions.');
    });

  program
    .command('watch')
    .description('Follow every session, one line per event')
    .option('--agents <a,b>', 'only these agents', agentList)
    .addOption(projectOption())
    .action(async (filter: { agents?: AgentId[]; project?: string }, command: Command) => {
      const { watchSessions } = await import('./watch.ts');
      await watchSessions(filter, wantsJson(command));
    });
}
