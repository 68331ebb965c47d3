import type { Handlers } from '../../api/methods/table.ts';
import type { TerminalMethods } from '../../api/methods/terminal.ts';
import type { Core } from '../core.ts';
import { goToTerminal } from '../dock/go-to-terminal.ts';
import type { Client } from '../dock/mirror.ts';

export function terminalHandlers({ fleet, places }: Core): Handlers<TerminalMethods, Client> {
  return {
    goToTerminal: ({ id }) => goToTerminal(fleet.find(id), places),
  };
}
