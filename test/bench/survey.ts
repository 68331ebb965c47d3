// node test/bench/survey.ts HOME: counts, by agent, the kinds of record in a home folder that no reader understood.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Transcript } from '../../electron/api/model/session.ts';

async function survey(home: string) {
  const { AGENTS } = await import('../../electron/agents/registry.ts');
  const { sumOfKinds } = await import('../../electron/agents/kit/unknown-kinds.ts');
  const places = { home, platform: process.platform, env: {}, projects: [] };
  for (const agent of AGENTS) {
    const found: Transcript['unknownKinds'][] = [];
    let [damaged, unreadable] = [0, 0];
    for (const source of agent.discover(places)) {
      const transcript = await agent
        .open(source, places)
        .read()
        .catch(() => void unreadable++);
      if (transcript) found.push(transcript.unknownKinds);
      damaged += transcript?.skippedRecords ?? 0;
    }
    if (found.length + unreadable === 0) continue;
    const kinds = Object.entries(sumOfKinds(found).unknownKinds ?? {}).sort(([, a], [, b]) => b - a);
    console.log(
      `${agent.id}: sessions ${found.length}, unreadable ${unreadable}, damaged records ${damaged}, unknown kinds ${kinds.length}`,
    );
    for (const [kind, count] of kinds) console.log(`  ${kind}  ${count}`);
  }
}

const home = process.argv[2];
if (!home || !existsSync(home)) {
  console.error('Name a home folder: node test/bench/survey.ts HOME');
  process.exitCode = 2;
} else if (process.features.typescript === 'transform') await survey(resolve(home));
else {
  // The readers use TypeScript that Node runs only with this flag.
  const flags = ['--experimental-transform-types', '--no-warnings'];
  process.exitCode =
    spawnSync(process.execPath, [...flags, import.meta.filename, home], { stdio: 'inherit' }).status ?? 1;
}
