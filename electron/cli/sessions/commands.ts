import { resolve } from 'node:path';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { LINK_TARGETS } from '../../api/model/checkpoints.ts';
import { AGENT_IDS, type AgentId } from '../../api/model/session.ts';
import { USAGE_GROUPINGS } from '../../api/model/usage.ts';
import { positiveInteger } from '../kit/arguments.ts';
import { jsonText, print, sessionLine, wantsJson } from '../kit/output.ts';
import { actionLine, conversationText, hitLines, verboseLines } from './session-text.ts';
import type { UsageOptions } from './usage.ts';

const DEFAULT_LIMIT = 20;

interface FilterOptions {
  source?: AgentId;
  project?: string;
  limit?: number;
}

interface ListOptions extends FilterOptions {
  all?: true;
  archived?: true;
  verbose?: true;
  jsonl?: true;
}

function sourceOption(): Option {
  return new Option('--source <agent>', 'only this agent').choices(AGENT_IDS);
}

function projectOption(): Option {
  return new Option('--project <dir>', 'only this folder and those below it').argParser((dir) =>
    resolve(dir),
  );
}

function limitOption(): Option {
  return new Option('--limit <n>', 'how many').argParser(positiveInteger);
}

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

  program
    .command('list')
    .description('Sessions of every project, newest first')
    .addOption(sourceOption())
    .addOption(projectOption())
    .addOption(limitOption().default(DEFAULT_LIMIT).conflicts('all'))
    .option('--all', 'no limit')
    .option('--archived', 'only archived Pickles')
    .option('--verbose', 'with folder, file and time')
    .option('--jsonl', 'one JSON object per line')
    .action(async (options: ListOptions, command: Command) => {
      const { source: agent, project, limit, all, archived, verbose, jsonl } = options;
      const { listSessions } = await import('./sessions.ts');
      const sessions = await listSessions({ agent, project, limit: all ? undefined : limit, archived });
      const asText = (): string => sessions.map(verbose ? verboseLines : sessionLine).join('\n');
      if (jsonl) process.stdout.write(sessions.map((session) => `${jsonText(session)}\n`).join(''));
      else print(command, sessions, () => asText() || 'No sessions.');
    });

  program
    .command('show <id>')
    .description('One session in full')
    .action(async (id: string, _options: object, command: Command) => {
      const { showSession } = await import('./show-session.ts');
      print(command, await showSession(id), conversationText);
    });

  program
    .command('search <query...>')
    .description('Sessions that hold these words, best first; "double quotes" ask for a phrase')
    .addOption(sourceOption())
    .addOption(projectOption())
    .addOption(limitOption())
    .action(async (words: string[], { source: agent, project, limit }: FilterOptions, command: Command) => {
      const query = words.join(' ');
      if (!query.trim()) command.error('error: the query is empty');
      const { searchSessions } = await import('./sessions.ts');
      const hits = await searchSessions(query, { agent, project, limit });
      print(command, hits, () => hits.map(hitLines).join('\n') || 'No session matches.');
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
