import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** As a browser reads a file: UTF-8, unless a byte-order mark says otherwise. */
export function textOfBytes(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
