import type { Handlers } from '../../api/methods/table.ts';
import type { TerminalMethods } from '../../api/methods/terminal.ts';
import type { Core } from '../core.ts';
import { goToTerminal } from '../dock/go-to-terminal.ts';
import type { Client } from '../dock/mirror.ts';
import { decideForTerminal } from '../dock/terminal-requests.ts';

export function terminalHandlers(core: Core): Handlers<TerminalMethods, Client> {
  return {
    goToTerminal: ({ id }) => goToTerminal(core.fleet.find(id), core.places),
    decideForTerminal: (request, client) => decideForTerminal(core, request, client.gone),
  };
}
