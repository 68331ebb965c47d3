import { stat } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { runningElsewhere } from '../../kit/run/refusals.ts';
import type { Transcript } from '../../../api/model/session.ts';
import { recordsIn } from '../../kit/run/record-files.ts';
import type { ClaudeProcess } from './process.ts';

const MARK_CHECK_MS = 25;
const MARK_DEADLINE_MS = 3000;

/** It answers before it has written the record that makes a rewind last. */
async function isMarked(file: string, start: number): Promise<boolean> {
  const deadline = Date.now() + MARK_DEADLINE_MS;
  while (Date.now() < deadline) {
    for await (const { rewound } of recordsIn(file, start)) if (rewound === true) return true;
    await delay(MARK_CHECK_MS);
  }
  return false;
}

/** False when the session cannot be rewound for good in its own file. */
export async function rewindInPlace(
  process: ClaudeProcess,
  file: string,
  { rows, driving }: Transcript,
  messageId: string,
): Promise<boolean> {
  // It would agree, and bring the summary back at its next start.
  if (rows.findLastIndex(({ kind }) => kind === 'compaction') > rows.findIndex(({ id }) => id === messageId))
    return false;
  const { size } = await stat(file);
  // The request is not among its published ones, so a release may lack it.
  const answer = await process
    .request('rewind_conversation', {
      target_message_uuid: messageId,
      last_seen_user_message_uuid: driving?.leaf,
      refuse_if_open_elsewhere: true,
    })
    .catch(() => undefined);
  if (answer?.reason === 'open_elsewhere') throw runningElsewhere();
  return answer?.rewound === true && isMarked(file, size);
}
