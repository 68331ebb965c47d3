// A process that runs the real key hook, prints what it reports, and obeys lines on its input.
import { createInterface } from 'node:readline';
import { say } from '../../electron/api/language.ts';
import { DEFAULT_BINDINGS } from '../../electron/api/settings/shortcuts.ts';
import { startKeyHook } from '../../native/keys/key-hook.ts';

const hook = await startKeyHook({
  bindings: DEFAULT_BINDINGS,
  onGesture: (gesture) => console.log(Object.values(gesture).join(' ')),
});

if ('unavailable' in hook) {
  console.log(`${hook.unavailable}: ${say(hook.reason)}`);
} else {
  console.log('ready');
  for await (const line of createInterface(process.stdin)) {
    if (line === 'exit') process.exit(0);
    hook.rebind({ ...DEFAULT_BINDINGS, ...JSON.parse(line) });
    console.log('rebound');
  }
  hook.stop();
  hook.stop();
}
