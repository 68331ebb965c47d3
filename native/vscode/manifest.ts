// The extension's package.json, and the names that its code shares with it.
import product from '../../package.json' with { type: 'json' };

export const COMMAND_TITLES = {
  setUp: 'Set up / Repair',
  pause: 'Pause Checkpoints',
  resume: 'Resume Checkpoints',
  diagnose: 'Diagnose',
  sendSelection: 'Send Selection to a Pickle',
};
export type CommandName = keyof typeof COMMAND_TITLES;

export const PRODUCT = product.productName;
export const SERVER_ID = product.name;
export const SECTION = 'pickleHud';

const { name, version, license } = product;

export const MANIFEST = {
  name,
  version,
  license,
  publisher: name,
  displayName: PRODUCT,
  description: 'Send code to a Pickle, and keep checkpoints of the agent in your editor',
  icon: 'icon.png',
  main: 'extension.cjs',
  // The first with an API for MCP servers. @types/vscode is pinned to it.
  engines: { vscode: '^1.101.0' },
  // Beside the files, which in a remote window is the other machine.
  extensionKind: ['workspace'],
  capabilities: { virtualWorkspaces: false },
  // Its commands and its server start it; nothing else does.
  activationEvents: [],
  contributes: {
    commands: Object.entries(COMMAND_TITLES).map(([command, title]) => ({
      command: `${SECTION}.${command}`,
      category: PRODUCT,
      title,
    })),
    menus: {
      'editor/context': [{ command: `${SECTION}.sendSelection`, when: 'editorHasSelection' }],
    },
    mcpServerDefinitionProviders: [{ id: SERVER_ID, label: PRODUCT }],
    configuration: {
      title: PRODUCT,
      properties: {
        [`${SECTION}.command`]: {
          type: 'string',
          default: '',
          // A repository's own settings must not choose a program to run.
          scope: 'machine',
          markdownDescription: 'The whole path of the `pickle` command. When empty, it is looked for.',
        },
      },
    },
  },
};
