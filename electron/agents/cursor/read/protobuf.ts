const FIXED_BYTES = new Map([
  [1, 8],
  [5, 4],
]);

/** The values of one repeated bytes field. Reading ends where the message stops making sense. */
export function bytesFields(message: Buffer, field: number): Buffer[] {
  const found: Buffer[] = [];
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; at < message.length; scale *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) break;
    }
    return value;
  };
  while (at < message.length) {
    const tag = varint();
    const wireType = tag % 8;
    if (wireType === 0) {
      varint();
      continue;
    }
    const length = wireType === 2 ? varint() : FIXED_BYTES.get(wireType);
    if (length === undefined || !(at + length <= message.length)) break;
    if (tag === field * 8 + 2) found.push(message.subarray(at, at + length));
    at += length;
  }
  return found;
}
