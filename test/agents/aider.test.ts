import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import { aider } from '../../electron/agents/aider/index.ts';
import { actionsOf } from '../../electron/agents/kit/describe.ts';
import { agentHome, readAll, textsOf, writeFiles } from '../support/agent-home.ts';
import { growingFileProperties } from '../support/reader-properties.ts';

const FILE = 'jar/.aider.chat.history.md';
const inJar = (places: Places) => ({ ...places, projects: [join(places.home, 'jar')] });
const header = (time = '10:00:00') => `\n# aider chat started at 2026-03-01 ${time}\n\n`;
const typed = (...lines: string[]) => `\n${lines.map((line) => `#### ${line}  \n`).join('')}`;
const told = (...lines: string[]) => lines.map((line) => `> ${line}  \n`).join('');
const replied = (text: string) => `\n${text}\n\n`;

const REPLY =
  '#### Plan ☕\n> Salt it.\n\nbrine.txt\n```\n<<<<<<< SEARCH\n2%\n=======\n5%\n>>>>>>> REPLACE\n```';
const WORK = [
  header(),
  told('aider --api-key x=hunter2', 'Main model: brine-1 with diff edit format', 'Weak model: weak-1'),
  typed('Salt the cucumbers', '', 'all of them'),
  replied(REPLY),
  told(
    'Tokens: 5.2k sent, 1,000 cache write, 2k cache hit, 37 received.\nCost: $0.02 message, $0.02 session.',
  ),
  told(
    'Creating empty file brine.txt',
    'Applied edit to brine.txt',
    'Did not apply edit to lid.txt (--dry-run)',
  ),
  typed('/run taste'),
  told('Install this:\n\npip install tongue'),
].join('');
const TWO_RUNS = WORK + header('09:00:00') + typed('Seal it') + replied('Sealed.');

const readHistory = (history: string) => readAll(aider, inJar(agentHome({ [FILE]: history })));
const read = async (...pieces: string[]) => (await readHistory(pieces.join('')))[0]!;

describe('Aider', () => {
  it("tells the person, the model and Aider apart, whatever a reply's Markdown holds", async () => {
    const session = await read(WORK);
    expect(textsOf(session, 'user')).toEqual(['Salt the cucumbers\n\nall of them']);
    expect(textsOf(session, 'assistant')).toEqual([REPLY]);
    expect(actionsOf(session.rows)).toMatchObject([
      { path: `${session.cwd}/brine.txt`, outcome: 'ok', diff: '-2%\n+5%' },
      { command: 'taste', byPerson: 'shared' },
    ]);
    expect(session).toMatchObject({ model: 'brine-1', cost: 0.02, ending: 'completed' });
    expect(session.usage).toEqual({ input: 2200, output: 37, cacheRead: 2000, cacheWrite: 1000 });
    expect(JSON.stringify(session)).not.toContain('hunter2');
  });

  it('lists each run that holds anything, even under the same header', async () => {
    const sessions = await readHistory(typed('Before any header') + header() + WORK + WORK);
    expect(new Set(sessions.map(({ nativeId }) => nativeId)).size).toBe(3);
  });

  it('finds a header wherever a slice of the file ends', async () => {
    for (const shift of [-30, -1, 0, 1]) {
      const first = header() + typed('One');
      const padding = 'x'.repeat(2 ** 20 - first.length - 1 + shift);
      const sessions = await readHistory(first + padding + header('11:00:00') + typed('Two'));
      expect(sessions.map((session) => textsOf(session, 'user'))).toEqual([['One'], ['Two']]);
    }
  });

  it('restamps only the last run when the file grows, and keeps its rows', async () => {
    const places = inJar(agentHome({ [FILE]: TWO_RUNS }));
    const before = aider.discover(places);
    const reader = aider.open(before[1]!, places);
    const { rows } = (await reader.read())!;
    appendFileSync(join(places.home, FILE), typed('Label it'));
    expect(aider.discover(places).map(({ stamp }, index) => stamp === before[index]?.stamp)).toEqual([
      true,
      false,
    ]);
    expect((await reader.read())!.rows.filter((row) => !rows.includes(row))).toMatchObject([
      { text: 'Label it' },
    ]);
  });

  const LIMIT = 'litellm.RateLimitError: Slow down';
  it.each([
    ['open', ''],
    ['stopped', told('^C again to exit')],
    ['completed', replied('Done.') + told('^C again to exit') + typed('/exit')],
    ['limited', told(LIMIT, 'Retrying in 0.2 seconds...', LIMIT)],
    ['open', told(LIMIT, 'Retrying in 0.2 seconds...')],
    ['failed', told('litellm.AuthenticationError: No key')],
  ])('ends as %s', async (ending, rest) => {
    expect((await read(header(), typed('Go'), rest)).ending).toBe(ending);
  });

  it('shows once a question that /ask logs twice', async () => {
    const session = await read(
      header(),
      typed('/ask Why?'),
      typed('Why?'),
      replied('Salt.'),
      typed('<blank>'),
    );
    expect(textsOf(session, 'user')).toEqual(['/ask Why?']);
  });

  it('reads a history whose trailing spaces were trimmed', async () => {
    const history = [
      header(),
      typed('Go'),
      replied('Plan:\n\n#### Step 1'),
      told('Commit 1234567 Salt'),
      typed('More'),
    ];
    expect((await read(history.join('').replace(/ +$/gm, ''))).rows).toEqual((await read(...history)).rows);
  });

  it.each([
    ['a byte-order mark', `\uFEFF${TWO_RUNS}`],
    ['CRLF', TWO_RUNS.replaceAll('\n', '\r\n')],
    ['no final line feed', TWO_RUNS.trimEnd()],
  ])('reads the same with %s', async (_name, variant) => {
    const places = inJar(agentHome({ [FILE]: TWO_RUNS }));
    const clean = await readAll(aider, places);
    writeFiles(places.home, { [FILE]: variant });
    expect(clean).toHaveLength(2);
    expect(await readAll(aider, places)).toEqual(clean);
  });

  it('looks at the git root, and where settings moved the history', async () => {
    const places = agentHome({
      'jar/.git/HEAD': '',
      [FILE]: WORK,
      'jar/.aider.conf.yml': 'model: x\r\nchat-history-file: "notes/chat.md" # moved\r\n',
      'jar/notes/chat.md': WORK,
      'jar/chosen.md': WORK,
    });
    const env = { AIDER_CHAT_HISTORY_FILE: 'chosen.md' };
    const sessions = await readAll(aider, { ...places, env, projects: [join(places.home, 'jar/src')] });
    expect(sessions.map(({ cwd }) => cwd)).toEqual(Array(3).fill(join(places.home, 'jar')));
    expect(aider.discover(places)).toEqual([]);
  });

  growingFileProperties({ agent: aider, files: { [FILE]: TWO_RUNS }, file: FILE, places: inJar });
});
