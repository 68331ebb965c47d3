import { type Command, Option } from 'commander';
import { print } from '../kit/output.ts';
import type { GainSections } from './text.ts';

const projectOption = (): Option => new Option('--project <dir>', 'in place of the current folder');

export function addTaskCommands(program: Command): void {
  program.commandsGroup('Tasks and reports (no host needed):');

  program
    .command('mcp')
    .description('The MCP server, on stdio')
    .option('--full', 'with claims, leases, the agent registry, health and audit')
    .action(async ({ full }: { full?: true }) => {
      const { serveMcp } = await import('./mcp-server.ts');
      await serveMcp(full ?? false);
    });

  program
    .command('receipt')
    .description('Work that agents claim, checked against the git working tree')
    .addOption(projectOption())
    .option('--workflow <name>', 'only this workflow’s tasks')
    .action(
      async ({ project = '.', workflow }: { project?: string; workflow?: string }, command: Command) => {
        const [{ readReceipt }, { receiptText }] = await Promise.all([
          import('./reports.ts'),
          import('./text.ts'),
        ]);
        const { receipt, isLinked } = await readReceipt(project, workflow);
        print(command, receipt, () => receiptText(receipt, isLinked, workflow));
      },
    );

  program
    .command('gain')
    .aliases(['stats', 'state'])
    .description('An estimate of the tokens that recoveries saved')
    .addOption(projectOption().conflicts('all'))
    .option('--all', 'every workspace')
    .option('--graph', 'with a graph of the last 30 days')
    .option('--daily', 'with each day that had a recovery')
    .option('--history', 'with the latest recoveries')
    .action(async (options: GainSections & { project?: string; all?: true }, command: Command) => {
      const [{ readGain }, { gainText }] = await Promise.all([import('./reports.ts'), import('./text.ts')]);
      print(command, await readGain(options.project ?? '.', options.all ?? false), (gain) =>
        gainText(gain, options),
      );
    });
}
