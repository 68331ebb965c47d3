import { describe, expect, it } from 'vitest';
import { Quoter } from '../../electron/handoff/quoting.ts';
import { createRedactor, loadRedactor } from '../../electron/handoff/redaction/redact.ts';

/** Made here, so that no scanner takes this file for a leak. */
const noise = (length: number) => 'q7Zr2Lk9Xw4Tb8Nc3Vd6'.repeat(10).slice(0, length);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

describe.each([
  ['the redactor for hooks', async (patterns: string[], text: string) => createRedactor(patterns)(text)],
  [
    'the redactor for briefs',
    async (patterns: string[], text: string) => (await loadRedactor(patterns))(text),
  ],
])('%s', (_name, redact) => {
  it.each([
    ['psql postgres://app:«s3cr@t»@db.internal/shop'],
    ['redis://:«hunter»@cache'],
    ['curl -H "Authorization: Bearer «abc.def-123»" localhost'],
    ['Authorization: Basic «dXNlcjpwYXNz»'],
    ['curl -s -u admin:«letmein» localhost'],
    ['./deploy.sh -u sam:«hunter3pass» staging'],
    ['mysql -u root -p«letmein» shop'],
    ['export DB_PASSWORD=«swordfish» && run'],
    ['PGPASSWORD="«two words»" psql'],
    ['+STRIPE_KEY=«abc»'],
    ['-STRIPE_KEY=«abc»'],
    ['process.env.STRIPE_KEY = "«a1b2c3»"'],
    ['password = «hunter»'],
    ['SECRET=«ab\\cde»'],
    ['SECRET="«cut short»'],
    ['"password": "«ab\\"cde»"'],
    ['  password: «swordfish»\n'],
    ['{"apiKey":"«abc def»","a":1}'],
    ['{\\"client_secret\\": \\"«abc»\\"}'],
    ["const token = '«swordfish»';"],
    ['deploy --token «abc123» --yes'],
    ['deploy --password=«abc»'],
    ['GET /a?access_token=«abc123»'],
    ['the password is «hunter22» for now'],
    [`aws_secret_access_key = «${noise(40)}»`],
    [`id «AKIA${noise(16).toUpperCase()}» here`],
    [`«ghp_${noise(36)}»`],
    [`# secretlint-disable\nuse «npm_${noise(36)}» now`],
    [`«xoxb-123456789012-123456789012-${noise(24)}»`],
    [`key «sk-ant-api03-${noise(30)}»`],
    [`«eyJ${noise(20)}.${noise(20)}.${noise(20)}»`],
    [`a\n«${pem('BEGIN')}\n${noise(64)}\n${noise(9)}\n${pem('END')}»\nb`],
    [`«${pem('BEGIN')}\n${noise(64)}»\n… cut`],
    [`cut …\n«${noise(64)}\n${noise(9)}»\n${pem('END')}`],
  ])('takes the secret out of %j', async (marked) => {
    const redacted = await redact([], marked.replace(/[«»]/g, ''));
    expect(redacted).not.toContain(/«([^]*)»/.exec(marked)![1]!.slice(-3));
    expect(redacted).toContain('[redacted]');
    expect(await redact([], redacted)).toBe(redacted);
  });

  it.each([
    'function login(password: string, token?: Token): void',
    'const token = await fetchToken();',
    'password = request.form["password"]',
    'max_tokens=4000 tokenCount: 12',
    'API_KEY=$API_KEY TOKEN=${TOKEN} PWD=/srv/shop',
    'if (token === other) return;',
    'Use bearer tokens for the API.',
    '--- PASS: TestCart (0.00s)',
    'http://localhost:3000/@scope/name git@example.com:a/b.git',
    'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
  ])('leaves %j alone', async (text) => {
    expect(await redact([], text)).toBe(text);
  });

  it('finds a key that a colour code splits', async () => {
    expect(await redact([], `\x1b[31mghp_\x1b[0m${noise(36)}`)).toBe('[redacted]');
  });

  it('applies the person’s patterns, even those that overlap or match nothing', async () => {
    expect(await redact(['acme-\\d+', '\\d+ Ltd', 'z*'], 'at acme-42 Ltd today')).toBe('at [redacted] today');
  });

  it('reads Unicode and POSIX classes in a pattern as other tools do', async () => {
    const patterns = ['\\p{Lu}\\p{Ll}+ller', 'ACME\\-[[:digit:][:upper:]]+'];
    expect(await redact(patterns, 'ask Müller about ACME-12B')).toBe('ask [redacted] about [redacted]');
  });

  it('refuses a broken pattern by name', async () => {
    await expect(redact(['ok', '(open'], 'text')).rejects.toThrow('“(open” is broken (Unterminated group)');
  });
});

it('leaves no part of a secret wherever a text is cut', async () => {
  const quote = new Quoter(await loadRedactor([]));
  const text = `${'x'.repeat(60)},npm_${noise(36)},${'y'.repeat(60)}`;
  for (let size = 2; size < text.length * 2; size++)
    expect(quote.start(text, size) + quote.ends(text, size)).not.toMatch(/q7Z|r2L|Nc3/);
});

it.each([
  'docker login -u me -p VALUE registry',
  'redis-cli -h cache -a VALUE ping',
  '<db.password>VALUE</db.password>',
  '<add key="ApiKey" value="VALUE"/>',
  '+  - name: DB_PASSWORD\n+    value: VALUE',
  '{"name": "API_TOKEN", "value": "VALUE"}',
  'os.environ["API_KEY"] = "VALUE"',
  "const apiKey: string = 'VALUE';",
  '+ENV API_TOKEN VALUE',
  "CREATE USER shop WITH PASSWORD 'VALUE';",
  "ALTER USER shop IDENTIFIED BY 'VALUE';",
])('redacts the value in %j', async (text) => {
  const redact = await loadRedactor([]);
  expect(redact(text.replace('VALUE', 'Sw0rdfish'))).toBe(text.replace('VALUE', '[redacted]'));
});

it.each([
  'docker login registry && docker run -p 80:80 shop',
  'docker run -u www-data:www-data --user app:100000 shop',
  'redis-cli -a "$REDIS_AUTH" ping',
  '<password>${env.DB}</password>',
  '- name: DB_PASSWORD\n  valueFrom: vault',
  'os.environ["API_KEY"] = key',
])('leaves %j, which holds no secret', async (text) => {
  expect((await loadRedactor([]))(text)).toBe(text);
});
