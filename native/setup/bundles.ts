import { createRequire } from 'node:module';
import { basename, join, parse, relative } from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { appFile } from '../app-files.ts';

/** A file to be written, by its path inside dist/. */
export interface Output {
  path: string;
  contents: string | Uint8Array;
}

export interface Bundle {
  make: () => Promise<Output[]>;
}

/** Pure JavaScript that every command loads: one file starts faster than their many modules. */
const INLINED = ['commander', 'i18next', 'zod'];

const EXTERNAL = [
  'electron',
  '@earendil-works/*',
  ...Object.keys(manifest.dependencies).filter((name) => !INLINED.includes(name)),
];

/** Bundled CommonJS packages call `require`, which an ES module lacks. */
const REQUIRE = `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);`;

function script(entry: string, name: string, options: BuildOptions = {}): Bundle {
  const make = async (): Promise<Output[]> => {
    const { build } = await import('esbuild');
    const { outputFiles } = await build({
      absWorkingDir: appFile(),
      entryPoints: { [name]: entry },
      outdir: 'dist',
      chunkNames: 'chunk-[hash]',
      bundle: true,
      platform: 'node',
      target: 'node22',
      format: 'esm',
      banner: { js: REQUIRE },
      external: EXTERNAL,
      logLevel: 'silent',
      ...options,
      write: false,
    });
    return outputFiles.map(({ path, contents }) => ({ path: basename(path), contents }));
  };
  return { make };
}

/** One CommonJS file starts much faster than an ES module and its chunks. */
const COMMON_JS: BuildOptions = {
  format: 'cjs',
  banner: {},
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
};

/** Finding better-sqlite3's many files is a good part of a hook. The one that locates the addon stays in place. */
const INLINE_SQLITE: Plugin = {
  name: 'inline-sqlite',
  setup(build) {
    build.onResolve({ filter: /^better-sqlite3$/ }, ({ path }) => ({
      path: createRequire(appFile('package.json')).resolve(path),
    }));
    build.onLoad({ filter: /better-sqlite3.lib.binding\.js$/ }, () => ({
      contents: `module.exports = require(require('node:path').join(require('node:module').createRequire(__filename).resolve('better-sqlite3'), '../binding.js'));`,
    }));
  },
};

/** For code that runs around every command of an agent: what it imports on demand is bundled apart. */
function leanScript(entry: string, name: string): Bundle {
  const make = async (): Promise<Output[]> => {
    const onDemand: Record<string, string> = {};
    const setApart: Plugin['setup'] = (build) =>
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const part = `${name}-${parse(path).name}`;
        onDemand[part] = join(resolveDir, path);
        return { path: `./${part}.js`, external: true };
      });
    const plugins = [{ name: 'on-demand', setup: setApart }, INLINE_SQLITE];
    const common = await script(entry, name, { ...COMMON_JS, plugins }).make();
    return [...(await script(entry, name, { entryPoints: onDemand, splitting: true }).make()), ...common];
  };
  return { make };
}

const DRIVES_AGENTS = /^electron.agents.(acp|[\w-]+.run)\b/;

/** For modules that a CommonJS bundle does not need to start, runners among them. Each loads when one of its members is first read. */
function loadOnUse(...names: string[]): Plugin {
  const namespace = 'on-use';
  const setup: Plugin['setup'] = (build) => {
    build.onResolve({ filter: new RegExp(`^(${names.join('|')})$`) }, (request) =>
      request.namespace === namespace ? { external: true } : { path: request.path, namespace },
    );
    build.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
      const file = join(resolveDir, path);
      const isLazy = kind === 'import-statement' && DRIVES_AGENTS.test(relative(appFile(), file));
      return isLazy ? { path: file, namespace } : undefined;
    });
    // As a prototype, because esbuild copies a module's own members when it imports it.
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `let loaded; module.exports = Object.create(new Proxy({}, { get: (_, name) => (loaded ??= require(${JSON.stringify(path)}))[name] }));`,
      resolveDir: appFile(),
    }));
  };
  return { name: namespace, setup };
}

async function makeRenderer(): Promise<Output[]> {
  const { build } = await import('vite');
  // Vite picks React's build by NODE_ENV, which a test runner sets; tests must run what people run.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  try {
    const result = await build({ configFile: appFile('vite.config.ts'), configLoader: 'native' });
    return [result]
      .flat()
      .flatMap((built) => ('output' in built ? built.output : []))
      .map((file) => ({
        path: `renderer/${file.fileName}`,
        contents: file.type === 'chunk' ? file.code : file.source,
      }));
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  }
}

/** Scripts and their chunks land directly in dist/, which `appFile` relies on. */
export function bundles(): Bundle[] {
  return [
    script('electron/shell/entry.ts', 'main', COMMON_JS),
    script('electron/shell/main.ts', 'app', {
      ...COMMON_JS,
      plugins: [loadOnUse('chokidar', 'node-notifier', 'jsonc-parser', 'smol-toml')],
    }),
    // A sandboxed preload script must be one CommonJS file, and has no Node modules.
    script('electron/shell/preload.ts', 'preload', {
      format: 'cjs',
      platform: 'browser',
      banner: {},
      outExtension: { '.js': '.cjs' },
    }),
    leanScript('electron/cli/bin.ts', 'pickle'),
    leanScript('electron/cli/checkpoints/hook.ts', 'hook'),
    script('electron/cli/quick-main.ts', 'pickle-quick', {
      ...COMMON_JS,
      plugins: [
        loadOnUse(
          'node:crypto',
          'node:child_process',
          'node:fs/promises',
          'node:stream/consumers',
          'node:stream/promises',
          'node:timers/promises',
          'node:worker_threads',
          'node:zlib',
          'chokidar',
          'i18next',
        ),
      ],
      minifyWhitespace: true,
      minifySyntax: true,
    }),
    script('electron/agents/pi/run/entry.ts', 'pi-entry'),
    script('electron/pi-extension/extension.ts', 'pi-extension'),
    script('electron/sessions/worker/index-worker.ts', 'index-worker'),
    script('electron/sessions/index/helper-thread.ts', 'index-helper', COMMON_JS),
    script('electron/host/handoff/worker.ts', 'handoff-worker'),
    script('native/speech/worker.ts', 'speech-worker'),
    script('native/setup/install-electron.ts', 'install-electron'),
    { make: makeRenderer },
  ];
}
