// Seeded properties that every reader must keep. Call these inside a `describe`.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import * as z from 'zod';
import type { Agent, Places } from '../../electron/agents/agent.ts';
import type { Transcript } from '../../electron/api/model/session.ts';
import { agentHome, type Files, readAll } from './agent-home.ts';

/** `FUZZ_SEED` and `FUZZ_RUNS` widen the search. */
export const FUZZ = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 100),
};
/** Low, because one cut can take most of a small fixture. */
const MIN_SHARE_KEPT = 0.1;
const TIMEOUT = FUZZ.numRuns * 600;

export interface ReaderFixture {
  agent: Agent;
  /** A home folder with a clean session. The more kinds of record it holds, the more is tested. */
  files: Files;
  /** The file among them to cut up and damage. */
  file: string;
  places?: (places: Places) => Places;
}

const time = z.number().nullable();
const text = z.string().nullable();
const usage = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
const images = z.array(z.object({ mimeType: z.string(), data: z.string() })).optional();
const base = z.object({ id: z.string(), at: time });
const row = z.union([
  base.extend({
    kind: z.enum(['user', 'assistant', 'thinking', 'system', 'error']),
    text: z.string(),
    images,
  }),
  base.extend({ kind: z.literal('compaction'), tokensBefore: time, tokensAfter: time, summary: text }),
  base.extend({
    kind: z.literal('action'),
    action: z.enum(['command', 'edit', 'read', 'other']),
    tool: z.string(),
    outcome: z.enum(['ok', 'failed', 'interrupted', 'running']),
    ...Object.fromEntries(
      ['command', 'path', 'input', 'output', 'diff'].map((key) => [key, z.string().optional()]),
    ),
    paths: z.array(z.string()).optional(),
    images,
  }),
]);
const transcriptShape = z.object({
  nativeId: z.string().min(1),
  parentId: text,
  cwd: text,
  title: text,
  model: text,
  rows: z.array(row),
  plan: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'active', 'done']) })),
  usage,
  samples: z.array(usage.extend({ at: time })),
  cost: time,
  ending: z.enum(['empty', 'open', 'waiting', 'completed', 'failed', 'limited', 'stopped']),
  limitResetsAt: time,
  updatedAt: time,
  skippedRecords: z.number(),
});

/** No value of the wrong type got through from the file, and row ids are unique. */
function expectWellFormed(transcript: Transcript) {
  transcriptShape.parse(transcript);
  const ids = transcript.rows.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
}

type Slot = [holder: Record<string, unknown>, key: string];

function slotsOf(value: unknown): Slot[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[value, key] as Slot, ...slotsOf(child)]);
}

const wrongValue = fc.oneof(
  fc.constantFrom(null, undefined, '', '__proto__', 'constructor', -1, 1e300, true, [], [null], [[]], {}),
  fc.constant({ toString: null, valueOf: null, length: 1e9 }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Still valid JSON, with wrong types and with values swapped between id fields, which makes cycles. */
export function damagedJson<Value>(clean: Value): fc.Arbitrary<Value> {
  const place = fc.noBias(fc.nat());
  const edit = fc.oneof(fc.record({ place, value: wrongValue }), fc.record({ place, from: place }));
  return fc.array(edit, { minLength: 1, maxLength: 12 }).map((edits) => {
    const copy = structuredClone(clean);
    const slots = slotsOf(copy);
    const idSlots = slots.filter(
      ([holder, key]) => /id$|rewindTo/i.test(key) && typeof holder[key] === 'string',
    );
    for (const change of edits) {
      const pool = 'from' in change ? idSlots : slots;
      const [holder, key] = pool[change.place % pool.length] ?? [{}, ''];
      const [source, sourceKey] = ('from' in change && pool[change.from % pool.length]) || [{}, ''];
      holder[key] = structuredClone('from' in change ? source[sourceKey] : change.value);
    }
    return copy;
  });
}

/** Runs of bytes cut out or overwritten, and perhaps the end gone. */
export function damagedBytes(clean: Buffer): fc.Arbitrary<Buffer> {
  const offset = fc.noBias(fc.nat(clean.length));
  const splices = fc.array(fc.tuple(offset, fc.nat(200), fc.uint8Array({ maxLength: 20 })), { maxLength: 5 });
  return fc
    .tuple(splices, fc.option(offset, { freq: 2 }))
    .map(([edits, end]) =>
      edits
        .reduce<Buffer>(
          (bytes, [at, cut, put]) => Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]),
          clean,
        )
        .subarray(0, end ?? undefined),
    );
}

async function setUp(fixture: ReaderFixture) {
  const home = agentHome(fixture.files);
  const places = fixture.places?.(home) ?? home;
  const path = join(home.home, fixture.file);
  const clean = await readAll(fixture.agent, places);
  expect(clean.flatMap(({ rows }) => rows).length, 'rows in the fixture').toBeGreaterThan(1);
  const readAs = (content: string | Buffer) => {
    writeFileSync(path, content);
    return readAll(fixture.agent, places);
  };
  return { places, path, clean, readAs };
}

const wordsIn = (transcripts: Transcript[]) =>
  transcripts.flatMap(({ rows }) => rows.flatMap((one) => ('text' in one ? one.text : [])));

/**
 * Every reading of damaged input is well formed, and between them they keep a fair share of the `clean` words.
 * No single one can be held to that, since damage may take any row. `read` gives null for a run that does not count.
 */
export async function expectToSurvive<Input>(
  damaged: fc.Arbitrary<Input>,
  clean: Transcript[],
  read: (input: Input) => Promise<Transcript[] | null>,
) {
  const words = wordsIn(clean);
  expect(words, 'words in the fixture').not.toEqual([]);
  let [kept, possible] = [0, 0];
  const check = async (input: Input) => {
    const transcripts = await read(input);
    if (!transcripts) return;
    transcripts.forEach(expectWellFormed);
    const found = new Set(wordsIn(transcripts));
    kept += words.filter((one) => found.has(one)).length;
    possible += words.length;
  };
  await fc.assert(fc.asyncProperty(damaged, check), FUZZ);
  expect(kept, 'words kept through damage').toBeGreaterThanOrEqual(possible * MIN_SHARE_KEPT);
}

const cleanBytes = ({ files, file }: ReaderFixture) => Buffer.from(files[file]!);

/** A log is never refused, and damage further on never costs a session that its first lines hold. */
function logSurvives(fixture: ReaderFixture, damaged: fc.Arbitrary<string | Buffer>) {
  return async () => {
    const { clean, readAs } = await setUp(fixture);
    const bytes = cleanBytes(fixture);
    await expectToSurvive(damaged, clean, async (content) => {
      const read = await readAs(content);
      const written = Buffer.from(content);
      if (written.equals(bytes)) return null;
      if (read.length > 0) return read;
      const intact = bytes.subarray(
        0,
        bytes.findIndex((byte, at) => byte !== written[at]),
      );
      const wholeLines = intact.subarray(0, intact.lastIndexOf('\n') + 1);
      expect(wordsIn(await readAs(wholeLines)), 'words before the damage, which were lost').toEqual([]);
      return read;
    });
  };
}

/** A file that is read whole may be refused with a cause, but never by a slip in the reader. */
function wholeFileSurvives(
  fixture: ReaderFixture,
  damaged: fc.Arbitrary<string | Buffer>,
  mayRefuse: (error: Error) => boolean,
) {
  return async () => {
    const { clean, readAs } = await setUp(fixture);
    await expectToSurvive(damaged, clean, (content) =>
      readAs(content).catch((error: Error) => {
        if (!mayRefuse(error)) throw error;
        return null;
      }),
    );
  };
}

/** For a text file that grows at its end, in any format. */
export function growingFileProperties(fixture: ReaderFixture) {
  const bytes = cleanBytes(fixture);

  it('reads the same in arbitrary chunks as whole', { timeout: TIMEOUT }, async () => {
    const { places, path, clean } = await setUp(fixture);
    const sources = fixture.agent.discover(places);
    const check = async (cuts: number[]) => {
      writeFileSync(path, '');
      const readers = sources.map((source) => fixture.agent.open(source, places));
      let start = 0;
      let last: (Transcript | null)[] = [];
      for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(start, end));
        const [earlier, asItWas] = [last, structuredClone(last)];
        last = await Promise.all(readers.map((reader) => reader.read()));
        expect(earlier, 'a transcript that was handed out').toEqual(asItWas);
        start = end;
      }
      expect(last.filter(Boolean)).toEqual(clean);
    };
    await fc.assert(
      fc.asyncProperty(fc.array(fc.noBias(fc.nat(bytes.length)), { maxLength: 8 }), check),
      FUZZ,
    );
  });

  it('survives damaged bytes', { timeout: TIMEOUT }, logSurvives(fixture, damagedBytes(bytes)));

  it.each([
    ['a byte-order mark', `\uFEFF${String(bytes)}`],
    ['CRLF', String(bytes).replaceAll('\n', '\r\n')],
  ])('reads the same with %s', async (_name, variant) => {
    const { clean, readAs } = await setUp(fixture);
    expect(await readAs(variant)).toEqual(clean);
  });
}

/** For a JSON Lines log. */
export function logProperties(fixture: ReaderFixture) {
  const log = String(fixture.files[fixture.file]);
  const lines = log.trimEnd().split('\n');
  const records = lines.map((line): unknown => JSON.parse(line));
  const asLog = (values: unknown[]) => values.map((value) => `${JSON.stringify(value) ?? ''}\n`).join('');

  growingFileProperties(fixture);

  it(
    'survives wrong types and cyclic parents',
    { timeout: TIMEOUT },
    logSurvives(fixture, damagedJson(records).map(asLog)),
  );

  const anyRecords = fc.array(fc.constantFrom(...records), { maxLength: records.length * 2, size: 'max' });
  it(
    'survives records that are lost, repeated or out of order',
    { timeout: TIMEOUT },
    logSurvives(
      fixture,
      anyRecords.map((rest) => asLog([records[0], ...rest])),
    ),
  );

  it.each([
    ['blank lines', `\n${log.replaceAll('\n', '\n \n\n')}`],
    ['no final line feed', log.trimEnd()],
    ['every record on one line', `${lines.join('')}\n`],
  ])('reads the same with %s', async (_name, variant) => {
    const { clean, readAs } = await setUp(fixture);
    expect(await readAs(variant)).toEqual(clean);
  });

  it('reads the same with records of an unknown type', async () => {
    const { clean, readAs } = await setUp(fixture);
    const read = await readAs(log.replaceAll('\n', '\n{"type":"from-the-future"}\n'));
    const known = (transcript: Transcript) => ({ ...transcript, unknownKinds: undefined });
    expect(read.map(known)).toEqual(clean.map(known));
  });

  it('keeps the record that was appended to a torn one', async () => {
    const { clean, readAs } = await setUp(fixture);
    const middle = lines.length >> 1;
    const read = await readAs(`${lines.with(middle, `{"type":"us${lines[middle]}`).join('\n')}\n`);
    expect(Math.max(...read.map(({ skippedRecords }) => skippedRecords))).toBe(1);
    expect(read.map((transcript) => ({ ...transcript, skippedRecords: 0 }))).toEqual(clean);
  });

  it('reads a raw U+2028 as it reads an escaped one', async () => {
    const { readAs } = await setUp(fixture);
    const spaced = (separator: string) => log.replace(/(?<=[a-z]{3}) (?=[a-z]{3})/g, () => separator);
    const escaped = await readAs(spaced('\\u2028'));
    expect(JSON.stringify(escaped)).toContain('\u2028');
    expect(await readAs(spaced('\u2028'))).toEqual(escaped);
  });

  it('counts a damaged line and keeps everything around it', async () => {
    const { clean, readAs } = await setUp(fixture);
    const read = await readAs(`${lines.toSpliced(lines.length >> 1, 0, '{"type":"us\0\0').join('\n')}\n`);
    expect(Math.max(...read.map(({ skippedRecords }) => skippedRecords))).toBe(1);
    expect(read.map((transcript) => ({ ...transcript, skippedRecords: 0 }))).toEqual(clean);
  });

  it('keeps the identity of rows that did not change', async () => {
    const { places, path } = await setUp(fixture);
    const readers = fixture.agent.discover(places).map((source) => fixture.agent.open(source, places));
    const seen = new Map<string, unknown>();
    writeFileSync(path, '');
    for (const line of lines) {
      appendFileSync(path, `${line}\n`);
      for (const [index, reader] of readers.entries()) {
        for (const row of (await reader.read())?.rows ?? []) {
          const earlier = seen.get(`${index}:${row.id}`);
          if (JSON.stringify(earlier) === JSON.stringify(row)) expect(row).toBe(earlier);
          seen.set(`${index}:${row.id}`, row);
        }
      }
    }
    expect(seen.size).toBeGreaterThan(1);
  });
}

/** For one JSON document that its agent rewrites whole. */
export function documentProperties(fixture: ReaderFixture) {
  const value: unknown = JSON.parse(String(fixture.files[fixture.file]));
  const pretty = JSON.stringify(value, null, 2);
  const isNoSlip = (error: Error) =>
    !(error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError);

  it(
    'survives damaged bytes',
    { timeout: TIMEOUT },
    wholeFileSurvives(fixture, damagedBytes(Buffer.from(pretty)), isNoSlip),
  );

  it(
    'survives wrong types and cyclic parents',
    { timeout: TIMEOUT },
    wholeFileSurvives(
      fixture,
      damagedJson(value).map((damaged) => JSON.stringify(damaged)),
      () => false,
    ),
  );

  it.each([
    ['a byte-order mark', `\uFEFF${pretty}`],
    ['CRLF', `${pretty}\n`.replaceAll('\n', '\r\n')],
    ['blank lines', `\n${pretty.replaceAll('\n', '\n\n')}\n\n`],
  ])('reads the same with %s', async (_name, variant) => {
    const { clean, readAs } = await setUp(fixture);
    expect(await readAs(variant)).toEqual(clean);
  });
}

/** For an SQLite database. Bytes are overwritten in place, because cutting any out would spoil every later page. */
export function databaseProperties(fixture: ReaderFixture) {
  const bytes = cleanBytes(fixture);
  const overwrites = fc.array(
    fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), fc.uint8Array({ minLength: 1, maxLength: 20 })),
    { minLength: 1, maxLength: 5 },
  );
  const damaged = overwrites.map((edits) => {
    const copy = Buffer.from(bytes);
    for (const [at, put] of edits) Buffer.from(put).copy(copy, at);
    return copy;
  });
  const isFromSqlite = (error: Error) => 'code' in error && String(error.code).startsWith('SQLITE_');

  it(
    'survives damaged bytes, with at worst an error from SQLite',
    { timeout: TIMEOUT },
    wholeFileSurvives(fixture, damaged, isFromSqlite),
  );
}
