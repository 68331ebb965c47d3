import type { Command } from 'commander';
import { dataFolder } from '../../../native/os/data-folder.ts';
import { say } from '../../api/language.ts';
import { OtherVersionRunning } from '../../store/other-version.ts';
import { isHostSilent, withHost, withHostIfAnswering } from '../kit/host-access.ts';
import { latestIn } from '../kit/latest-session.ts';
import { print, sessionLine } from '../kit/output.ts';

export function addHostCommands(program: Command): void {
  program.commandsGroup('The host:');

  program
    .command('open [id]')
    .description('Start or raise the app, on that card')
    .action(async (id: string | undefined, _options: object, command: Command) => {
      await (await import('./launch-app.ts')).ensureHost();
      const info = await withHost(async (host) => {
        await host.call('open', { id });
        return host.call('hostInfo', {});
      });
      print(command, { running: true, ...info }, () => '');
    });

  program
    .command('serve')
    .description('Host Pickles without windows, in the foreground')
    .action(async (_options: object, command: Command) => {
      const { serve } = await import('./serve.ts');
      const info = { running: true, pid: process.pid, dataFolder: dataFolder() };
      await serve(() => print(command, info, () => `Serving ${info.dataFolder}. Control-C stops it.`));
      // A banner that is waiting for a click would keep the process.
      process.exit();
    });

  program
    .command('status')
    .description("Whether a host is running, and this folder's latest session")
    .action(async (_options: object, command: Command) => {
      const { listSessions } = await import('../sessions/sessions.ts');
      const info = await withHostIfAnswering(async (host) => host?.call('hostInfo', {})).catch(
        (error: unknown) => {
          if (error instanceof OtherVersionRunning) return error;
          throw error;
        },
      );
      if (info instanceof OtherVersionRunning) {
        print(command, { running: true, answering: false, dataFolder: dataFolder(), session: null }, () =>
          say(info.phrase),
        );
        return;
      }
      const answering = info !== undefined;
      const running = answering || isHostSilent();
      const otherwise = running ? 'Running, but not answering.' : 'Not running.';
      const project = process.cwd();
      const session = (await latestIn(project, (limit) => listSessions({ project, limit }))) ?? null;
      print(command, { running, answering, ...info, dataFolder: dataFolder(), session }, () =>
        [
          info ? `Running (pid ${info.pid}), with ${info.pickles} in the dock.` : otherwise,
          session ? sessionLine(session) : 'No session in this folder.',
        ].join('\n'),
      );
    });
}
