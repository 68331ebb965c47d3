// `pickle doctor --desktop`
import type { Command } from 'commander';
import { Refusal, say, t } from '../../api/language.ts';
import { DESKTOP_CHECKS, type DesktopCheck } from '../../api/model/desktop-checks.ts';
import { withHost } from '../kit/host-access.ts';
import { print, wantsJson } from '../kit/output.ts';
import { ensureHost } from './launch-app.ts';

interface Finding {
  name: DesktopCheck;
  ok: boolean;
  problem: string | null;
}

function lineOf({ name, problem }: Finding): string {
  const success = {
    keys: t('The hook is running.'),
    'key-press': t('The hook saw it.'),
    notification: t('One was sent. If you saw none, turn off Do Not Disturb.'),
    microphone: t('It gives sound.'),
    screenshot: t('One was taken, and not kept.'),
    terminal: t('One opened and ran a command.'),
  };
  return `${problem ? '✗' : '✓'} ${name.padEnd(12)}  ${problem ?? success[name]}`;
}

export async function desktopDoctor(command: Command): Promise<void> {
  await ensureHost();
  const checks: Finding[] = [];
  await withHost(async (host) => {
    for (const name of DESKTOP_CHECKS) {
      if (name === 'key-press') {
        if (!process.stdin.isTTY || checks.some(({ ok }) => !ok)) continue;
        process.stderr.write(`${t('Press Shift.')}\n`);
      }
      const problem = await host.call('checkDesktop', { check: name });
      const finding = { name, ok: !problem, problem: problem && say(problem) };
      checks.push(finding);
      // One by one, because the system may stop to ask for a permission.
      if (!wantsJson(command)) print(command, finding, lineOf);
    }
  });
  const failed = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  print(command, { ok: failed.length === 0, checks }, () => '');
  if (failed.length > 0) throw new Refusal('These need a fix: {{names}}.', { names: failed.join(', ') });
}
