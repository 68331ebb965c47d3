import { statSync } from 'node:fs';
import { causeOf, phrase, phraseOf, Refusal } from '../api/language.ts';
import type { Problem } from '../api/model/pickle.ts';
import { PiExit } from '../agents/pi/run/process.ts';

export class FolderGone extends Refusal {}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A refresh fails with the same first words when the network is down, so its cause decides. */
export function isLoginFailure(cause: string): boolean {
  return (
    /^(No models? (selected|available)|No API key|Authentication failed|401\b)|Run .?\/login\b/.test(cause) ||
    /^OAuth refresh failed[^]*(invalid_(grant|token|client)|refresh_token_|unauthorized|revoked|\b40[013]\b)/i.test(
      cause,
    )
  );
}

/** Names the cause and the cure for whatever kept a message from reaching Pi. */
export function problemOf(error: unknown): Problem {
  if (error instanceof FolderGone) return { kind: 'folder-gone', phrase: error.phrase };

  const cause = causeOf(error);
  if (isLoginFailure(cause)) {
    return {
      kind: 'no-model',
      phrase: phrase('Pi is not logged in to a model that it can use. Log in, then resume.'),
    };
  }
  if (/ENOSPC|EDQUOT/.test(cause)) {
    return {
      kind: 'other',
      phrase: phrase(
        'The disk is full, so Pi cannot write its session file. Free some space, then try again.',
      ),
    };
  }
  return { kind: error instanceof PiExit ? 'crashed' : 'other', phrase: phraseOf(error) };
}
