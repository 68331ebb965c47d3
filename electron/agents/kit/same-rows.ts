import { isDeepStrictEqual } from 'node:util';
import type { Row, Transcript } from '../../api/model/session.ts';
import type { SessionReader } from '../agent.ts';

/** For a reader that builds its rows afresh: a row that did not change keeps its identity. */
export function keepingRows(read: () => Promise<Transcript | null>): SessionReader {
  let earlier = new Map<string, Row>();
  return {
    async read() {
      const transcript = await read();
      if (!transcript) return null;
      const rows = transcript.rows.map((row) => {
        const known = earlier.get(row.id);
        return known && isDeepStrictEqual(known, row) ? known : row;
      });
      earlier = new Map(rows.map((row) => [row.id, row]));
      return { ...transcript, rows };
    },
  };
}
