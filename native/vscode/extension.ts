// The editor starts this for a command or for the MCP server. Between those, nothing runs.
import {
  commands,
  EventEmitter,
  type ExtensionContext,
  lm,
  McpStdioServerDefinition,
  type OutputChannel,
  ProgressLocation,
  window,
  workspace,
} from 'vscode';
import { type CommandName, MANIFEST, PRODUCT, SECTION, SERVER_ID } from './manifest.ts';
import { plain } from './message.ts';
import { CommandMissing, findPickle, pickle, tryPickle } from './pickle-command.ts';
import { sendSelection } from './send-selection.ts';

function servers(): McpStdioServerDefinition[] {
  const program = findPickle();
  if (!program) return [];
  const server = new McpStdioServerDefinition(SERVER_ID, program, ['mcp'], {}, MANIFEST.version);
  server.cwd = workspace.workspaceFolders?.[0]?.uri;
  return [server];
}

function tell(words: string): void {
  void window.showInformationMessage(plain(words));
}

async function showFailure(error: unknown): Promise<void> {
  const offers = error instanceof CommandMissing ? ['Open Settings'] : [];
  if (await window.showErrorMessage(plain((error as Error).message), ...offers))
    await commands.executeCommand('workbench.action.openSettings', `${SECTION}.command`);
}

/** Runs a command, and shows all that it printed. */
async function report(output: OutputChannel, args: string[], success: string): Promise<void> {
  const title = `pickle ${args.join(' ')}`;
  const { stdout, failure } = await window.withProgress({ location: ProgressLocation.Window, title }, () =>
    tryPickle(args),
  );
  output.replace(`${title}\n\n${stdout}`);
  output.show(true);
  if (failure !== undefined) throw new Error(failure);
  tell(success);
}

export function activate({ subscriptions }: ExtensionContext): void {
  const output = window.createOutputChannel(PRODUCT);
  const serversChanged = new EventEmitter<void>();
  const actions: Record<CommandName, () => Promise<void>> = {
    async setUp() {
      // The command may have been installed since the editor asked.
      serversChanged.fire();
      await report(output, ['init', 'vscode', '--no-mcp'], 'Checkpoints are set up for every project.');
    },
    pause: async () => tell(await pickle(['pause'])),
    resume: async () => tell(await pickle(['unpause'])),
    diagnose: () => report(output, ['doctor'], 'Nothing is broken.'),
    sendSelection,
  };
  subscriptions.push(
    output,
    serversChanged,
    ...Object.entries(actions).map(([name, act]) =>
      commands.registerCommand(`${SECTION}.${name}`, () => act().catch(showFailure)),
    ),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SECTION)) serversChanged.fire();
    }),
    lm.registerMcpServerDefinitionProvider(SERVER_ID, {
      onDidChangeMcpServerDefinitions: serversChanged.event,
      provideMcpServerDefinitions: servers,
      // The editor remembers a definition for longer than an upgrade leaves the command in place.
      resolveMcpServerDefinition: () => servers()[0],
    }),
  );
}
