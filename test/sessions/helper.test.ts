import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { Catalog } from '../../electron/sessions/catalog.ts';
import { appFile } from '../../native/app-files.ts';
import { agentHome } from '../support/agent-home.ts';
import { dataFolderOf, turn, writeSession } from './history.ts';

const SESSIONS = 150;

test.skipIf(availableParallelism() < 2).each([
  ['reads its share', ''],
  ['dies at its first answer', 'process.exit(1);'],
])('every session is indexed when the helper thread %s', async (_, onAnswer) => {
  const places = agentHome();
  for (let at = 0; at < SESSIONS; at++) writeSession(places, `s${at}`, turn(`errand ${at}`));
  const [helperFile, answered] = [join(places.home, 'helper.cjs'), join(places.home, 'answered')];
  const { outputFiles } = buildSync({
    entryPoints: [appFile('electron/sessions/index/helper-thread.ts')],
    bundle: true,
    platform: 'node',
    packages: 'external',
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
    write: false,
  });
  writeFileSync(
    helperFile,
    `require = require('node:module').createRequire(${JSON.stringify(appFile('package.json'))});
     { const port = require('node:worker_threads').parentPort, post = port.postMessage.bind(port);
       port.postMessage = (message) => {
         if (message.reading) { require('node:fs').writeFileSync(${JSON.stringify(answered)}, ''); ${onAnswer} }
         post(message);
       }; }
     ${outputFiles[0]!.text}`,
  );
  const catalog = new Catalog({ dataFolder: dataFolderOf(places), places, helperFile });
  onTestFinished(() => catalog.close());
  // This thread's reader waits halfway, or it might finish before the helper has started.
  let asked = 0;
  const enough = async () => {
    if (++asked === 70) await expect.poll(() => existsSync(answered)).toBe(true);
    return false;
  };
  await catalog.catchUp({}, { enough });
  expect(await catalog.searchIndexed('errand')).toHaveLength(SESSIONS);
});
