// Full redaction compiles a hundred rules and searches the workspace for its private files, which can take longer than
// all the rest of a hook. So it waits for the turn's end. What leaves the store before then is redacted on its way out.
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { textOfBytes } from '../../base/text.ts';
import { settingsIn } from '../../handoff/redaction/env-settings.ts';
import { compilePatterns, createRedactor } from '../../handoff/redaction/redact.ts';
import { isTemplate, settingsFilesOf } from '../../handoff/redaction/settings-files.ts';
import type { Database } from '../../store/database.ts';
import type { Redactor } from '../commands/command-log.ts';

const MIN_VALUE_CHARS = 8;
/** Each is read by every hook that records a command. */
const MAX_NOTED_FILES = 32;
const SECRET_WORD = /pass(?!ed|ing|\s)|pwd|secret|token|key|auth|cred|bearer|cookie|login|:\/\/|\s-[pu]/i;
const LONG_CODE = /(?=[\w+=-]{0,60}[\dA-Z])[\w+=-]{16}/;

function quotesEnvFile(text: string, file: string): boolean {
  try {
    // It may be a pipe, which would block us.
    const settings = statSync(file, { throwIfNoEntry: false })?.isFile()
      ? settingsIn(textOfBytes(readFileSync(file)))
      : [];
    return settings.some(({ value }) => value.length >= MIN_VALUE_CHARS && text.includes(value));
  } catch {
    return false;
  }
}

/** Searches once for a session, so that its hooks know where to look. */
export function noteEnvFiles(db: Database, workspace: string): void {
  const paths = settingsFilesOf(workspace)
    .map(({ path }) => path)
    .filter((path) => /\.(env|dev\.vars)/.test(basename(path)) && !isTemplate(path))
    .slice(0, MAX_NOTED_FILES);
  if (paths.length) db.prepare('REPLACE INTO env_files VALUES (?, ?)').run(workspace, JSON.stringify(paths));
}

/** The usual two may be newer than the search. */
function envFilesOf(workspace: string, db: Database | undefined): string[] {
  const noted = db?.prepare<[string], string>('SELECT paths FROM env_files WHERE workspace = ?').pluck();
  const usual = ['.env', '.env.local'].map((name) => join(workspace, name));
  return [...new Set([...usual, ...(JSON.parse(noted?.get(workspace) ?? '[]') as string[])])];
}

/** Does at once only what a text gives cause for. */
export function quickRedactor(patterns: string[], workspace: string, db?: Database): Redactor {
  const [rulesOnly, fully] = [createRedactor(patterns), createRedactor(patterns, workspace)];
  const files = envFilesOf(workspace, db);
  return async (raw) => {
    const text = stripVTControlCharacters(raw);
    // The same turn may replace the value in its file, after which nothing would recognise it.
    if (files.some((file) => quotesEnvFile(text, file))) return fully(text);
    const signs = [SECRET_WORD, LONG_CODE, ...(await compilePatterns(patterns))];
    // A private value that the rules hid only a part of could not be recognised later either.
    return signs.some((sign) => sign.test(text)) && (await rulesOnly(text)) !== text ? fully(text) : text;
  };
}

export async function finishRedaction(db: Database, workspace: string, redact: Redactor): Promise<void> {
  const pending = db.prepare<[string], { id: number; command: string; evidence: string }>(
    'SELECT id, command, evidence FROM commands WHERE workspace = ? AND NOT fullyRedacted',
  );
  // A command that has ended meanwhile waits for the next time.
  const update = db.prepare(
    'UPDATE commands SET command = ?, evidence = ?, fullyRedacted = 1 WHERE id = ? AND evidence = ?',
  );
  for (const { id, command, evidence } of pending.all(workspace))
    update.run(await redact(command), await redact(evidence), id, evidence);
}
