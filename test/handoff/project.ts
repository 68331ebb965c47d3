// A real repository, a Claude Code session in it, and programs that stand in for agents.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { commandLine } from '../../native/os/shell-words.ts';
import { claudeCode } from '../bench/formats.ts';
import { jsonl } from '../support/agent-home.ts';
import { createWorld } from '../support/world.ts';

export const GOAL = `Add "discount" codes; it's $(touch pwned) \`touch pwned\` <b>urgent</b>`;

export function gitIn(cwd: string, ...args: string[]) {
  const env = { PATH: '/usr/bin:/bin', HOME: cwd };
  return execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

export async function worldWithSession({
  goal = GOAL,
  project = `it's a "shop" $(touch pwned)`,
  turns = 0,
} = {}) {
  const world = await createWorld({ project });
  world.write(`${project}/AGENTS.md`, '\uFEFFPrices are in euros.\r\nNo last newline');
  gitIn(world.project, 'init');
  gitIn(world.project, 'add', '.');
  gitIn(world.project, 'commit', '-m', 'Open the shop');

  const id = randomUUID();
  const log = claudeCode({ id, cwd: world.project, uuid: randomUUID, now: () => new Date().toISOString() });
  const transcript = world.write(
    `.claude/projects/shop/${id}.jsonl`,
    jsonl([
      ...log.prompt(goal),
      ...log.step({
        said: null,
        path: join(world.project, 'cart.ts'),
        content: 'export const cart = [];',
        output: 'Written.',
      }),
      ...log.step({ said: null, command: 'API_TOKEN=hunter2 ./deploy acme-77', output: 'Deployed.' }),
      ...log.reply('I chose a lookup table because the codes are few.'),
      ...Array.from({ length: turns }, (_, at) => [
        ...log.prompt(`Now step ${at}`),
        ...log.reply('The cart adds up. '.repeat(30)),
      ]).flat(),
      ...log.prompt('Never touch the ledger.'),
      ...log.reply('Understood.'),
    ]),
  );

  const record = join(world.home, 'started');
  world.env.PATH = `${join(world.home, "b in'")}:${world.env.PATH}`;
  const install = (name: string, script: string) =>
    chmodSync(world.write(`b in'/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  return {
    ...world,
    id,
    transcript,
    install,
    standIn: (name: string) =>
      install(
        name,
        `printf '%s\\0' "$0" "$PWD" "$@" > ${commandLine([`${record}.part`])} && ${commandLine(['mv', `${record}.part`, record])}`,
      ),
    /** How a stand-in was last started. */
    started() {
      if (!existsSync(record)) return undefined;
      const [program, cwd, ...args] = readFileSync(record, 'utf8').split('\0').slice(0, -1);
      rmSync(record);
      return { program: basename(program!), cwd, args };
    },
    gitStatus: () => gitIn(world.project, 'status', '--porcelain', '--ignored'),
  };
}
