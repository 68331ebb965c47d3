// Claude Code files a message under the id that we give it, which is our receipt. So this is a stored format.
// That id is the queue item's, a version 4 UUID, with another version digit. The digit tells our messages from
// anyone else's, and counts attempts: a process ignores an id that it has seen, even one that was taken back.
import { asObject, asString, type JsonObject } from '../../base/json.ts';

const VERSION_AT = 14;
const OUR_VERSIONS = ['8', '9', 'a', 'b', 'c', 'd', 'e', 'f'];

function withVersion(id: string, version: string): string {
  return id.slice(0, VERSION_AT) + version + id.slice(VERSION_AT + 1);
}

/** One for each attempt. */
export function messageIdsOf(itemId: string): string[] {
  return OUR_VERSIONS.map((version) => withVersion(itemId, version));
}

/** Undefined for a message that we did not send. */
export function itemIdOf(messageId: string): string | undefined {
  const isOurs =
    messageId.charAt(VERSION_AT - 1) === '-' && OUR_VERSIONS.includes(messageId.charAt(VERSION_AT));
  return isOurs && messageId.length === 36 ? withVersion(messageId, '4') : undefined;
}

/** A message of ours that joined a running turn keeps our id only inside its record. */
export function messageIdOf({ uuid, attachment }: JsonObject): string | undefined {
  const source = asString(asObject(attachment).source_uuid);
  return source && itemIdOf(source) ? source : asString(uuid);
}

const QUEUED = '.queued-';

/** A prompt with no record of its own is named after the reply that first had it. */
export function queuedIdOf(replyId: string, index: number): string {
  return `${replyId}${QUEUED}${index}`;
}

/** The record that a rewind to this prompt cuts before. */
export function recordIdOf(promptId: string): string {
  return promptId.split(QUEUED)[0] ?? promptId;
}
