// `pickle list` and `pickle search`, which have a bundle of their own.
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { AGENT_IDS, type AgentId } from '../../api/model/session.ts';
import { positiveInteger } from '../kit/arguments.ts';
import { jsonText, print, sessionLine } from '../kit/output.ts';
import { hitLines, verboseLines } from './session-text.ts';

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

export function projectOption(): Option {
  return new Option('--project <dir>', 'only this folder and those below it').argParser((dir) =>
    resolve(dir),
  );
}

function limitOption(): Option {
  return new Option('--limit <n>', 'how many').argParser(positiveInteger);
}

export function addLookupCommands(program: Command): void {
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
}
