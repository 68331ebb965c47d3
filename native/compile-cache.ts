import { existsSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { dataFolder } from './os/data-folder.ts';

/** The cache is code, so it stays in the person's own data folder, which it must not be the one to create. */
export function cacheCompiledCode(): void {
  const folder = dataFolder();
  if (existsSync(folder)) enableCompileCache(join(folder, 'compile-cache'));
}
