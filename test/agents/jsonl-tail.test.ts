import { appendFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JsonlTail } from '../../electron/agents/kit/files/jsonl-tail.ts';
import { agentHome, jsonl, replaceFile } from '../support/agent-home.ts';
import { FUZZ } from '../support/reader-properties.ts';

class Seen {
  events: unknown[] = [];
  add = (record: object) => void this.events.push(record);
  skip = (reason: string) => void this.events.push(reason);
}

function follow(content: string | Buffer, maxRecordBytes?: number) {
  const file = join(agentHome({ log: content }).home, 'log');
  const tail = new JsonlTail(file, () => new Seen(), maxRecordBytes);
  return { file, tail, read: async () => (await tail.read()).events };
}

describe('following a JSON Lines file', () => {
  it('hands each record once to the same sink', async () => {
    const { file, tail } = follow('{"a":1}\n');
    const sink = await tail.read();
    appendFileSync(file, '{"a":2}\n');
    expect(await tail.read()).toBe(sink);
    expect((await tail.read()).events).toEqual([{ a: 1 }, { a: 2 }]);
  });

  it('waits for the rest of a line and of a character', async () => {
    const bytes = Buffer.from('{"a":"温"}\n');
    const { file, read } = follow(bytes.subarray(0, 7));
    expect(await read()).toEqual([]);
    appendFileSync(file, bytes.subarray(7));
    expect(await read()).toEqual([{ a: '温' }]);
  });

  it('takes a whole last line at once, and not again when its line feed comes', async () => {
    const { file, read } = follow('{"a":1}');
    expect(await read()).toEqual([{ a: 1 }]);
    appendFileSync(file, '\r\n{"a":2}\n');
    expect(await read()).toEqual([{ a: 1 }, { a: 2 }]);
  });

  it('reads past a byte-order mark, CRLF, blank lines and a raw U+2028', async () => {
    expect(await follow('\uFEFF{"a":1}\r\n\r\n \n{"a":"\u2028"}\r\n').read()).toEqual([
      { a: 1 },
      { a: '\u2028' },
    ]);
  });

  it('counts lines that are no JSON object', async () => {
    expect(await follow('{"a":\n[1]\nnull\n{"a":1}\n').read()).toEqual([
      'damaged',
      'damaged',
      'damaged',
      { a: 1 },
    ]);
  });

  it('leaves out only the record that is over the limit', async () => {
    const [atLimit, over] = [{ a: 'x'.repeat(2 ** 20 - 8) }, { a: 'x'.repeat(2 ** 20 - 7) }];
    expect(await follow(jsonl([atLimit, over, { a: 1 }]), 2 ** 20).read()).toEqual([
      atLimit,
      'oversized',
      { a: 1 },
    ]);
  });

  it.each([
    ['shrinks', [{ b: 1 }]],
    ['is rewritten longer', [{ b: 1 }, { b: 2 }, { b: 3 }]],
    ['is emptied', []],
  ])('starts afresh when the file %s', async (_name, records) => {
    const { file, read } = follow(jsonl([{ a: 1 }, { a: 2 }]));
    await read();
    writeFileSync(file, jsonl(records));
    expect(await read()).toEqual(records);
  });

  const padding = { pad: 'x'.repeat(1000) };

  it('starts afresh after an edit that keeps the size and the end', async () => {
    const { file, read } = follow(jsonl([{ a: 1 }, padding]));
    await read();
    writeFileSync(file, jsonl([{ a: 2 }, padding]));
    utimesSync(file, 1, 1);
    expect(await read()).toEqual([{ a: 2 }, padding]);
  });

  it('starts afresh when another file takes its place', async () => {
    const { file, read } = follow(jsonl([{ a: 1 }, padding]));
    await read();
    replaceFile(file, jsonl([{ a: 2 }, padding, { a: 3 }]));
    expect(await read()).toEqual([{ a: 2 }, padding, { a: 3 }]);
  });

  it('rejects with the cause when the file is gone', async () => {
    const { file, read } = follow('');
    rmSync(file);
    await expect(read()).rejects.toMatchObject({ code: 'ENOENT' });
  });

  it('reads any lines the same in arbitrary chunks as whole', async () => {
    const { file } = follow('');
    const record = fc.record({ text: fc.string({ unit: 'grapheme' }) }).map((value) => JSON.stringify(value));
    const lines = fc.array(fc.oneof(record, fc.constantFrom('', '{"torn":', '7')));
    const check = async (texts: string[], size: number) => {
      const bytes = Buffer.from(`${texts.join('\n')}\n`);
      writeFileSync(file, '');
      const tail = new JsonlTail(file, () => new Seen());
      for (let start = 0; start < bytes.length; start += size) {
        appendFileSync(file, bytes.subarray(start, start + size));
        await tail.read();
      }
      const expected = texts
        .filter(Boolean)
        .map((text) => (text.endsWith('}') ? JSON.parse(text) : 'damaged'));
      expect((await tail.read()).events).toEqual(expected);
    };
    await fc.assert(fc.asyncProperty(lines, fc.integer({ min: 1, max: 40 }), check), FUZZ);
  });
});
