// The samples of OpenCode and its fork Kilo, which keep one SQLite database.
import Sqlite from 'better-sqlite3';
import { put } from '../../support/foreign-database.ts';
import {
  AT,
  COMMAND,
  CWD,
  EDIT,
  FAILURE,
  LIMIT,
  recordsOf,
  type Sample,
  SUMMARY,
  textBlock,
} from './story.ts';

export const SCHEMA = `
  CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, revert, permission, time_created, time_updated);
  CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);
  CREATE TABLE todo (session_id, content, status, position);`;

export const databaseSample = (name: 'opencode' | 'kilo'): Sample => ({
  format: 'database',
  write(id, steps) {
    const at = Date.parse(AT);
    const prompt = (part: object) => ({ info: { role: 'user', time: { created: at } }, parts: [part] });
    const reply = (parts: object[], more: object) => ({
      info: { role: 'assistant', path: { cwd: CWD }, time: { created: at, completed: at }, ...more },
      parts,
    });
    const tool = (tool: string, state: object) => [
      reply([{ type: 'tool', tool, state: { status: 'completed', ...state } }], { finish: 'tool-calls' }),
    ];
    const messages = recordsOf<{ info: object; parts: object[] }>(steps, {
      prompt: (text) => [prompt(textBlock(text))],
      reply: (text) => [reply([textBlock(text)], { finish: 'stop' })],
      edit: () =>
        tool('edit', { input: { filePath: EDIT.path, oldString: EDIT.before, newString: EDIT.after } }),
      failingCommand: () =>
        tool('bash', { input: { command: COMMAND }, output: FAILURE, metadata: { exit: 1 } }),
      compaction: () => [
        prompt({ type: 'compaction' }),
        reply([textBlock(SUMMARY)], { summary: true, finish: 'stop' }),
      ],
      limit: () => [reply([], { error: { name: 'APIError', data: { statusCode: 429, message: LIMIT } } })],
    });

    const db = new Sqlite(':memory:').exec(`PRAGMA page_size = 512; ${SCHEMA}`);
    put(db, 'session', {
      id,
      directory: CWD,
      title: `New session - ${AT}`,
      time_created: at,
      time_updated: at,
    });
    messages.forEach(({ info, parts }, n) => {
      const shared = { session_id: id, time_updated: at };
      put(db, 'message', { id: `m${n}`, ...shared, time_created: at + n, data: info });
      parts.forEach((data, k) => put(db, 'part', { id: `m${n}p${k}`, message_id: `m${n}`, ...shared, data }));
    });
    const bytes = db.serialize();
    db.close();
    return { [`.local/share/${name}/${name}.db`]: bytes };
  },
});
