import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { hostIn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

/** A Pi whose login has run out, and a token server on loopback that answers as told. */
async function withExpiredToken(answer: (response: ServerResponse) => void) {
  const world = await createWorld({ loggedIn: false, piSettings: { retry: { enabled: false } } });
  const server = createServer((_request, response) => answer(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onCleanup(() => server.close().closeAllConnections());
  world.write(
    '.pi/agent/extensions/oauth.js',
    `export default (pi) => pi.registerProvider('local', { oauth: {
      name: 'Local',
      login: () => Promise.reject(new Error('Not here')),
      getApiKey: ({ access }) => access,
      async refreshToken() {
        const response = await fetch('http://127.0.0.1:${(server.address() as AddressInfo).port}/token');
        if (!response.ok) throw new Error('Token refresh failed (' + response.status + '): ' + await response.text());
        return { access: 'new', refresh: 'rotated', expires: Date.now() + 3600000 };
      },
    } });`,
  );
  const file = world.write(
    '.pi/agent/auth.json',
    JSON.stringify({ local: { type: 'oauth', access: 'old', refresh: 'spent', expires: 1 } }),
  );
  return { world, server, savedToken: () => JSON.parse(readFileSync(file, 'utf8')).local.refresh };
}

test.for(['SIGTERM', 'SIGKILL'] as const)(
  'a slow token refresh is saved when the host gets %s',
  async (signal) => {
    // Slowness is the subject here, so this waits on time.
    const { world, server, savedToken } = await withExpiredToken((response) => {
      setTimeout(() => response.end(), 4500);
    });
    const host = await world.serve();
    const refreshing = once(server, 'request');
    await world.json('new', 'hello', '--cwd', world.project);
    await refreshing;
    host.kill(signal);
    await expect.poll(savedToken, { timeout: 15_000 }).toBe('rotated');
  },
);

test.for([
  { cause: 'a refused refresh', problem: 'no-model', status: 400, body: '{"error":"invalid_grant"}' },
  { cause: 'a token server that is down', problem: undefined, status: 503, body: 'Try later' },
])('$cause gives the problem $problem', async ({ problem, status, body }) => {
  const { world } = await withExpiredToken((response) => response.writeHead(status).end(body));
  const { newPickle, card, banners } = await hostIn(world);
  const pickle = await newPickle();
  await pickle.say('hello');
  expect(await pickle.status()).toBe('failed');
  expect(card(pickle.id).problem?.kind).toBe(problem);
  expect(banners[0].body).toContain(problem ? 'Log in' : body);
});
