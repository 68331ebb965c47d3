// Starts the thread that its argument names from cached code.
import { runBundle } from '../run-bundle.ts';

const [name = ''] = process.argv.slice(2);
const { exports, keepCode } = runBundle(`${name}.cjs`, name);
void (exports as { warmedUp: Promise<unknown> }).warmedUp.then(keepCode);
