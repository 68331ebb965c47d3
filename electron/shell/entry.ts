// Apart from the app, because only code that loads afterwards is cached.
import { createRequire } from 'node:module';
import { cacheCompiledCode } from '../../native/compile-cache.ts';
import { KEY_HELPER_FLAG } from '../../native/keys/key-helper.ts';
import { runKeyHelper } from './key-helper.ts';

if (process.argv.includes(KEY_HELPER_FLAG)) {
  runKeyHelper();
} else {
  cacheCompiledCode();
  createRequire(import.meta.url)('./app.cjs');
}
