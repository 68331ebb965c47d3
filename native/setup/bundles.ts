import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, parse, relative } from 'node:path';
import type { BuildOptions, OnResolveResult, Plugin } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { packWords } from '../../electron/base/word-table.ts';
import { appFile } from '../app-files.ts';
import { CARRIED } from './carried-packages.ts';

/** A file to be written, by its path inside dist/. */
export interface Output {
  path: string;
  contents: string | Uint8Array;
}

export interface Bundle {
  make: () => Promise<Output[]>;
}

const EXTERNAL = ['electron', ...Object.keys(CARRIED), ...Object.keys(manifest.dependencies)];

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

/** Resolving better-sqlite3 and finding its many files is a good part of a hook. Only its addon stays in place. */
const INLINE_SQLITE: Plugin = {
  name: 'inline-sqlite',
  setup(build) {
    build.onResolve({ filter: /^better-sqlite3$/ }, ({ path }) => ({
      path: createRequire(appFile('package.json')).resolve(path),
    }));
    build.onLoad({ filter: /better-sqlite3.lib.binding\.js$/ }, ({ path }) => ({
      contents: `const __dirname = require('node:module').createRequire(__filename).resolve.paths('better-sqlite3')
        .map((folder) => folder + '/better-sqlite3/lib').find(require('node:fs').existsSync);
        ${readFileSync(path, 'utf8')}`,
    }));
  },
};

/** Finds the carried copy of a package first, which is all that `npm start` has of it. */
const fromDist = createRequire(appFile('dist', 'main.cjs'));

/** Every brief is redacted and counted, and these packages load sooner from our compiled code than from their files. */
function inlineBriefPackages(carried: Promise<unknown>): Plugin {
  const setup: Plugin['setup'] = (build) => {
    // On any other Unicode, the tokenizer spends 4 ms on patterns that leave out the newest letters.
    build.initialOptions.define = { ...build.initialOptions.define, 'process.versions.unicode': '"16.0"' };
    build.onResolve({ filter: /^(@secretlint|gpt-tokenizer)\// }, async ({ path }) => {
      await carried;
      return { path: fromDist.resolve(path) };
    });
  };
  return { name: 'inline-brief-packages', setup };
}

/** Stands in for `import(path)` in a bundle that `runBundle` runs: awaiting a module with `then` calls it. */
const IMPORT_THROUGH_LOADER: Plugin = {
  name: 'through-loader',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, async ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const { external } = await build.resolve(path, { kind: 'import-statement', resolveDir });
      return external ? { path, namespace: 'through-loader' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'through-loader' }, ({ path }) => ({
      contents: `export const then = (...settle) => importModule(${JSON.stringify(path)}).then(...settle);`,
    }));
  },
};

/** What a command starts without, and that takes a while to load. */
const SELDOM_USED = [
  'node:async_hooks',
  'node:child_process',
  'node:crypto',
  'node:fs/promises',
  'node:net',
  'node:stream/consumers',
  'node:stream/promises',
  'node:timers/promises',
  'node:worker_threads',
  'node:zlib',
  'chokidar',
  'jsonc-parser',
  'node-notifier',
  'smol-toml',
  'write-file-atomic',
];

/**
 * V8 reads and keeps a source of plain ASCII at half the cost. esbuild escapes strings, but not comments, patterns or
 * `String.raw`, which we use only for patterns.
 */
const ASCII_ONLY: Plugin = {
  name: 'ascii-only',
  setup(build) {
    build.onEnd(({ outputFiles = [] }) => {
      const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
      for (const file of outputFiles)
        file.contents = Buffer.from(file.text.replace(/[\x80-\uffff]/g, escaped));
    });
  },
};

/** Functions keep their names, for stack traces. */
const COMPACT: BuildOptions = { minifyWhitespace: true, minifySyntax: true };

/** For `runBundle`. */
function cachedOptions(...plugins: Plugin[]): BuildOptions {
  return {
    ...COMMON_JS,
    plugins: [...plugins, IMPORT_THROUGH_LOADER, INLINE_SQLITE, loadOnUse(...SELDOM_USED), ASCII_ONLY],
  };
}

/** For code that runs around every command of an agent: what it imports on demand is bundled apart. */
function leanScript(
  entry: string,
  name: string,
  optionsWith: (setApart: Plugin) => BuildOptions,
  place: (path: string) => OnResolveResult,
): Bundle {
  const make = async (): Promise<Output[]> => {
    const onDemand: Record<string, string> = {};
    const setup: Plugin['setup'] = (build) =>
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const part = `${name}-${parse(path).name}`;
        onDemand[part] = join(resolveDir, path);
        return place(`./${part}.js`);
      });
    const common = await script(entry, name, optionsWith({ name: 'on-demand', setup })).make();
    return [...(await script(entry, name, { entryPoints: onDemand, splitting: true }).make()), ...common];
  };
  return { make };
}

const LOADED_ON_USE =
  /^electron.(agents.(acp|[\w-]+.run)|api.translator|base.text|handoff.redaction.(secret-shapes|private-values|settings-files))\b/;
const READER = /^electron.agents.[\w-]+.read\b/;

/** For modules that a CommonJS bundle does not need to start: these, runners and readers. Each loads when one of its members is first read. */
function loadOnUse(...names: string[]): Plugin {
  const namespace = 'on-use';
  const setup: Plugin['setup'] = (build) => {
    build.onResolve({ filter: new RegExp(`^(${names.join('|')})$`) }, (request) =>
      request.namespace === namespace ? { external: true } : { path: request.path, namespace },
    );
    build.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
      const file = join(resolveDir, path);
      const [from, to] = [relative(appFile(), resolveDir), relative(appFile(), file)];
      // The parts of a reader call each other too often to go through a proxy.
      const isLazy = LOADED_ON_USE.test(to) || (READER.test(to) && !READER.test(from));
      return kind === 'import-statement' && isLazy ? { path: file, namespace } : undefined;
    });
    // As a prototype, because esbuild copies a module's own members when it imports it.
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `let loaded; module.exports = Object.create(new Proxy({}, { get: (_, name) => (loaded ??= require(${JSON.stringify(path)}))[name] }));`,
      resolveDir: appFile(),
    }));
  };
  return { name: namespace, setup };
}

/** The tokenizer's vocabulary, as `handoff/brief/tokens.ts` loads it. */
function makeVocabulary(): Output[] {
  const { default: tokens } = fromDist('gpt-tokenizer/bpeRanks/cl100k_base') as {
    default: (string | number[])[];
  };
  const words = tokens.map((token) => (typeof token === 'string' ? token : ''));
  const bytes = [...tokens.entries()].filter(
    ([, token]) => typeof token !== 'string' || Buffer.byteLength(token) === 1,
  );
  return [
    { path: 'cl100k-words.bin', contents: packWords(words) },
    { path: 'cl100k-bytes.json', contents: JSON.stringify(Object.fromEntries(bytes)) },
  ];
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
export function bundles(carried: Promise<unknown>): Bundle[] {
  return [
    script('electron/shell/entry.ts', 'main', COMMON_JS),
    script('electron/shell/main.ts', 'app', { ...cachedOptions(), ...COMPACT }),
    // A sandboxed preload script must be one CommonJS file, and has no Node modules.
    script('electron/shell/preload.ts', 'preload', {
      format: 'cjs',
      platform: 'browser',
      banner: {},
      outExtension: { '.js': '.cjs' },
    }),
    leanScript(
      'electron/cli/bin.ts',
      'pickle',
      (setApart) => ({ ...COMMON_JS, plugins: [setApart] }),
      (path) => ({ path, external: true }),
    ),
    leanScript('electron/cli/checkpoints/hook.ts', 'hook', cachedOptions, (path) => ({
      path,
      namespace: 'through-loader',
    })),
    script('electron/cli/quick-main.ts', 'pickle-quick', { ...cachedOptions(), minify: true }),
    script('electron/cli/handoff/main.ts', 'pickle-handoff', {
      ...cachedOptions(inlineBriefPackages(carried)),
      minify: true,
    }),
    script('electron/cli/main.ts', 'pickle-main', { ...cachedOptions(), ...COMPACT }),
    script('electron/agents/pi/run/entry.ts', 'pi-entry'),
    script('electron/pi-extension/entry.ts', 'pi-extension'),
    script('electron/pi-extension/extension.ts', 'pi-extension', {
      ...cachedOptions(inlineBriefPackages(carried)),
      ...COMPACT,
    }),
    script('native/workers/entry.ts', 'thread', COMMON_JS),
    script('electron/sessions/worker/index-worker.ts', 'index-worker', { ...cachedOptions(), ...COMPACT }),
    script('electron/sessions/index/helper-thread.ts', 'index-helper', {
      ...COMMON_JS,
      plugins: [INLINE_SQLITE, loadOnUse(...SELDOM_USED)],
    }),
    script('electron/host/handoff/worker.ts', 'handoff-worker', {
      ...cachedOptions(inlineBriefPackages(carried)),
      ...COMPACT,
    }),
    script('native/speech/worker.ts', 'speech-worker'),
    script('native/setup/install-electron.ts', 'install-electron'),
    { make: () => carried.then(makeVocabulary) },
    { make: makeRenderer },
  ];
}
