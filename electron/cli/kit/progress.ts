import type { IndexProgress } from '../../api/model/catalog.ts';

/** Work that is over sooner needs no word. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const LOG_LINE_MS = 2_000;
const CLEAR_LINE = '\r\x1b[K';

/** Tells stderr how indexing is going: one line that redraws itself on a terminal, else a line now and then. */
export async function withProgress<Result>(
  work: (report: (progress: IndexProgress) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const quietUntil = Date.now() + QUIET_MS;
  let dueAt = quietUntil;
  try {
    return await work(({ done, total }) => {
      if (Date.now() < dueAt) return;
      dueAt = Date.now() + (stderr.isTTY ? REDRAW_MS : LOG_LINE_MS);
      const line = `Indexing ${done} of ${total}…`;
      stderr.write(stderr.isTTY ? CLEAR_LINE + line : `${line}\n`);
    });
  } finally {
    if (stderr.isTTY && dueAt !== quietUntil) stderr.write(CLEAR_LINE);
  }
}
