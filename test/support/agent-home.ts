// A scratch home folder that holds agents' files, and ways to read it.
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Agent, Places } from '../../electron/agents/agent.ts';
import type { Row, Transcript } from '../../electron/api/model/session.ts';

/** Contents by path, relative to the home folder. */
export type Files = Record<string, string | Buffer>;

export const jsonl = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Puts another file in this one's place, as a sync tool does. */
export function replaceFile(file: string, content: string | Buffer) {
  writeFileSync(`${file}.new`, content);
  renameSync(`${file}.new`, file);
}

export const placesAt = (home: string, more: Partial<Places> = {}): Places => ({
  home,
  platform: 'linux',
  env: {},
  projects: [],
  ...more,
});

export function writeFiles(home: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
}

/** Removed when the test ends. */
export function agentHome(files: Files = {}): Places {
  const home = mkdtempSync(join(tmpdir(), 'pickle-agent-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  writeFiles(home, files);
  return placesAt(home);
}

export async function readAll(agent: Agent, places: Places): Promise<Transcript[]> {
  const read = await Promise.all(agent.discover(places).map((source) => agent.open(source, places).read()));
  return read.filter((transcript) => transcript !== null);
}

/** The one session that these files hold. */
export async function readOnly(agent: Agent, files: Files): Promise<Transcript> {
  const transcripts = await readAll(agent, agentHome(files));
  expect(transcripts).toHaveLength(1);
  return transcripts[0]!;
}

export const textsOf = ({ rows }: Transcript, kind: Row['kind']) =>
  rows.flatMap((row) => (row.kind === kind && 'text' in row ? row.text : []));

/** What the person said, each with what it replies to, if anything. */
export const saidIn = ({ rows }: Pick<Transcript, 'rows'>) =>
  rows.flatMap((row) =>
    row.kind === 'user' ? (row.answers ? `${row.answers} → ${row.text}` : row.text) : [],
  );

export const plansIn = ({ rows }: Transcript) =>
  rows.flatMap((row) => (row.kind === 'assistant' && row.plan ? `${row.plan}: ${row.text}` : []));
