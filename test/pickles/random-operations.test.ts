import { playSequences } from '../support/soak.ts';

await playSequences('pi', { usual: 4, soak: 24 });
await playSequences('codex', { usual: 1, soak: 16 });
await playSequences('gemini', { usual: 0, soak: 4 });
