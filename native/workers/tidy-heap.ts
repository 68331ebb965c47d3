import { Session } from 'node:inspector';

const QUIET_MS = 10_000;

let timer: NodeJS.Timeout | undefined;

/** V8 collects only as a thread allocates, so one that goes idle after heavy work would keep that work's memory. */
export function tidyHeapWhenQuiet(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    const session = new Session();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => setImmediate(() => session.disconnect()));
  }, QUIET_MS).unref();
}

/** Collecting stops the thread, for half a second if it holds a very long session. */
export function postponeTidying(): void {
  timer?.refresh();
}
