// In a file of its own, so that the soak uses two cores.
import { playSequences } from '../support/soak.ts';

await playSequences('claude-code', { usual: 1, soak: 20 });
await playSequences('copilot', { usual: 0, soak: 10 });
await playSequences('opencode', { usual: 0, soak: 4 });
await playSequences('kilo', { usual: 0, soak: 2 });
