import { dataFolder } from '../../../native/os/data-folder.ts';
import { Refusal, t } from '../../api/language.ts';
import { connectToHost, type HostClient, HostSilent } from '../../host/transport/socket-client.ts';
import { warn } from './output.ts';

/** The files are nearly as good an answer, so a reader gives up on the host sooner. */
const READER_PATIENCE_SECONDS = 3;
/** Spares a command's later questions the wait; one that goes on, such as `explore`, then asks again. */
const SILENCE_REMEMBERED_MS = 10_000;

let foundSilent = false;

/** `host` is null when none is running. Refuses when one is, but does not answer. */
export async function withHostIfAny<Result>(
  use: (host: HostClient | null) => Promise<Result>,
  patienceSeconds?: number,
): Promise<Result> {
  const host = await connectToHost(dataFolder(), undefined, patienceSeconds);
  try {
    return await use(host);
  } finally {
    host?.close();
  }
}

export function withHost<Result>(use: (host: HostClient) => Promise<Result>): Promise<Result> {
  return withHostIfAny((host) => {
    if (!host) throw new Refusal('Pickle HUD is not running. Start it with “pickle open” or “pickle serve”.');
    return use(host);
  });
}

/** For a question that the files can answer too: `host` is also null when it is silent. */
export async function withHostIfAnswering<Result>(
  use: (host: HostClient | null) => Promise<Result>,
): Promise<Result> {
  if (foundSilent) return use(null);
  try {
    return await withHostIfAny(use, READER_PATIENCE_SECONDS);
  } catch (error) {
    if (!(error instanceof HostSilent)) throw error;
    warn(t('Pickle HUD is not answering, so this comes from the files and may be behind.'));
    foundSilent = true;
    setTimeout(() => (foundSilent = false), SILENCE_REMEMBERED_MS).unref();
    return use(null);
  }
}

export function isHostSilent(): boolean {
  return foundSilent;
}
