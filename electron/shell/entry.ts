// Apart from the app, because only code that loads afterwards is cached.
import { cacheCompiledCode } from '../../native/compile-cache.ts';
import { KEY_HELPER_FLAG } from '../../native/keys/key-helper.ts';
import { runBundle } from '../../native/run-bundle.ts';
import { runKeyHelper } from './key-helper.ts';

if (process.argv.includes(KEY_HELPER_FLAG)) {
  runKeyHelper();
} else {
  cacheCompiledCode();
  const { exports, keepCode } = runBundle('app.cjs', 'app');
  void (exports as typeof import('./main.ts')).started.then(keepCode);
}
