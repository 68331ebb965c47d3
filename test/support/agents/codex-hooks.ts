// Codex's own word on the hooks that it finds, and the person's "Trust all".
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { realAgent } from './real-agent.ts';

type Codex = Awaited<ReturnType<typeof realAgent>>;
type Listing = { hooks: { key: string; currentHash: string; trustStatus: string }[]; warnings: string[] };

async function ask(codex: Codex, method: string, params: object) {
  const server = codex.start('app-server');
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  server.stderr.resume();
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'pickle_hud_tests', version: '1' } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result, error } = JSON.parse(line);
    if (error) throw new Error(error.message);
    if (id === 1) for (const message of [{ method: 'initialized' }, { id: 2, method, params }]) send(message);
    if (id !== 2) continue;
    await Promise.all([once(server, 'exit'), server.stdin.end()]);
    return result;
  }
  throw new Error(`Codex did not answer ${method}`);
}

export const listHooks = async (codex: Codex): Promise<Listing> =>
  (await ask(codex, 'hooks/list', {})).data[0];

export async function trustHooks(codex: Codex) {
  const { hooks } = await listHooks(codex);
  const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  await ask(codex, 'config/value/write', { keyPath: 'hooks.state', value, mergeStrategy: 'upsert' });
}
