import { type Command, InvalidArgumentError } from 'commander';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { print, warn } from '../kit/output.ts';
import { endSignal } from '../kit/signals.ts';

const MAX_PORT = 65_535;

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT)
    throw new InvalidArgumentError(`Expected a port from 0 to ${MAX_PORT}.`);
  return Number(text);
}

export function addExploreCommand(program: Command): void {
  program
    .command('explore')
    .description("The Hub's session pages in a browser")
    .option('--port <n>', 'listen on this port instead of a random one', portNumber)
    .option('--remote', 'listen on every address, unencrypted')
    .action(async ({ port = 0, remote = false }: { port?: number; remote?: boolean }, command: Command) => {
      const ended = endSignal();
      const { startExplorer } = await import('../../explore/explorer.ts');
      const { allPickles } = await import('../sessions/sessions.ts');
      const pickles = async (): Promise<PickleSummary[]> => (await allPickles()).pickles;
      const { close, ...address } = await startExplorer({ port, remote, pickles });
      if (remote)
        warn(
          'This is plain HTTP: whoever can watch the network can read your sessions. An SSH tunnel without --remote is safer.',
        );
      print(command, address, ({ url }) => `${url}\nThe link holds this run's token. Control-C stops it.`);
      await ended;
      await close();
    });
}
