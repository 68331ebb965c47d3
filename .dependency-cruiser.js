const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const NODE_MODULE = { dependencyTypes: ['core'] };
const PACKAGE = '(^|/)node_modules/';

/** The folders of `electron/`, from the top down. */
const LAYERS = [
  'shell|cli|explore|pi-extension',
  'host',
  'pickles|handoff|checkpoints',
  'sessions|workspaces|store',
  'agents',
  'api',
  'base',
];
const within = (...layers) => ({ path: `^electron/(${layers.join('|')})/` });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    { ...forbid('no-cycles-between-folders', {}, { circular: true }), scope: 'folder' },
    ...LAYERS.slice(1).map((layer, above) =>
      forbid('imports-point-down', within(layer), within(...LAYERS.slice(0, above + 1))),
    ),
    forbid('every-folder-has-a-layer', { path: '^electron/', pathNot: within(...LAYERS).path }, {}),
    forbid(
      'the-core-names-no-agent',
      { path: '^(electron/(pickles|host)|renderer)/' },
      { path: `^electron/agents/(?!kit/)[^/]+/|${PACKAGE}@earendil-works/` },
    ),
    forbid('imports-resolve', {}, { couldNotResolve: true }),
    forbid('source-never-imports-tests', {}, { path: '^test/' }),
    forbid('api-and-renderer-run-without-node', { path: '^(electron/api|renderer)/' }, NODE_MODULE),
    forbid(
      'api-stands-alone',
      { path: '^electron/api/' },
      { path: '^(electron|native|renderer)/', pathNot: '^electron/api/' },
    ),
    forbid(
      'renderer-imports-only-api',
      { path: '^renderer/' },
      { path: '^(electron|native)/', pathNot: '^electron/api/' },
    ),
    forbid('renderer-is-a-leaf', { pathNot: '^renderer/' }, { path: '^renderer/' }),
    forbid('only-shell-imports-electron', { pathNot: '^electron/shell/' }, { path: `${PACKAGE}electron/` }),
    forbid('shell-is-a-leaf', { pathNot: '^electron/shell/' }, { path: '^electron/shell/' }),
    forbid('cli-is-a-leaf', { pathNot: '^electron/cli/' }, { path: '^electron/cli/' }),
    forbid(
      'ui-knows-nothing-of-the-host',
      { path: '^renderer/ui/' },
      { path: '^(renderer|electron/api/methods)/', pathNot: '^renderer/ui/' },
    ),
    forbid(
      'native-imports-only-api-and-base',
      { path: '^native/' },
      { path: '^electron/', pathNot: within('api', 'base').path },
    ),
  ],
  options: {
    doNotFollow: { path: PACKAGE },
    // Type-only imports count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
