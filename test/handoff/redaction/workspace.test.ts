import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createRedactor } from '../../../electron/handoff/redaction/redact.ts';
import { agentHome, type Files } from '../../support/agent-home.ts';

const project = (files: Files) => agentHome({ '.git/HEAD': '', 'web/a.ts': '', ...files }).home;

it.each([
  ['packages/api/.env', 'HOOK=q7Zr4mK9xw2Lp', 'q7Zr4mK9xw2Lp'],
  ['a/b/c/d/e/f/.env.production', '\uFEFFDB_PASSWORD=swordfish\r\n', 'swordfish'],
  ['.env', 'export VENDOR="plum tree harbour" # note', 'plum tree harbour'],
  ['.env', 'DB_HOST=db7.corp.example.com', 'db7.corp.example.com'],
  ['.env', 'ACCOUNT=482915730264', '482915730264'],
  ['.env', 'DOOR_PASSWORD=482915', '482915'],
  ['.env', 'VENDOR=zanzibarquux', 'zanzibarquux'],
  ['.env', 'URL=postgres://app:p%40ss-w0rd@localhost/shop', 'p@ss-w0rd'],
  ['.env', 'PASS=a&b c!9', 'a%26b%20c!9'],
  ['.env', 'CERT="first-line-1\nsecond-line-2"', 'second-line-2'],
  ['.env', Buffer.from('\uFEFFDB_HOST=db7.corp.example.com\r\n', 'utf16le'), 'db7.corp.example.com'],
  ['.env', Buffer.from('DB_PASSWORD=grünerbaumhaus', 'latin1'), 'grünerbaumhaus'],
  ['.env', 'DB_PASSWORD=솔잎향기언덕', '솔잎향기언덕'],
  ['.env', "DB_PASSWORD='$ummerhouse'", '$ummerhouse'],
  ['.env', 'SMTP_LOGIN=kestrel#harbour # note', 'kestrel#harbour'],
  ['.env', 'DB_HOST: db7.corp.example.com', 'db7.corp.example.com'],
  ['deploy/prod.env', 'SALT=Pepper&Salt', 'Pepper&Salt'],
  ['infra/prod.tfvars', 'db_password = "Maple-1987"', 'Maple-1987'],
])('hides a value of %s (%j) from anywhere in the repository', async (file, settings, value) => {
  const redact = createRedactor([], join(project({ [file]: settings }), 'web'));
  expect(await redact(`got ${value} back`)).toBe('got [redacted] back');
});

it('takes a byte that is no UTF-8 for no plain letter', async () => {
  const redact = createRedactor([], project({ '.env': Buffer.from('DB_PASSWORD=äöüßäöüß', 'latin1') }));
  expect(await redact('checkout äöüßäöüß')).toBe('checkout [redacted]');
});

it('leaves everyday values, and those of templates and dependencies', async () => {
  const values = [
    'true',
    '3000',
    'localhost',
    'development',
    'http://localhost:3000',
    '127.0.0.1',
    'us-east-1',
    './data',
    'shop',
    'gpt-4o-mini',
    'debug',
    '1.2.3',
  ];
  const cwd = project({
    '.env': `${values.map((value, at) => `V${at}=${value}\n`).join('')}DB_PASSWORD=postgres\nUSE_AUTH=false`,
    '.env.example': 'API_KEY=your-key-here\nSITE=https://shop.example.com',
    'node_modules/a/.env': 'HOST=db7.corp.example.com',
  });
  const text = `${values.join(' ')} postgres false your-key-here https://shop.example.com db7.corp.example.com`;
  expect(await createRedactor([], cwd)(text)).toBe(text);
});

it('does not search the home folder, even if it is a repository', async () => {
  const home = project({ '.env': 'A=top-value-1', 'Documents/.env': 'A=deep-value-2' });
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await createRedactor([], home)('top-value-1 deep-value-2')).toBe('[redacted] deep-value-2');
  expect(await createRedactor([], join(home, 'web'))('deep-value-2')).toBe('deep-value-2');
});
