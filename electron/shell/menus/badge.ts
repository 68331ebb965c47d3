// Only macOS can put text beside a tray icon, and the main process has no canvas, so the digits are drawn here.

/** Three dots by five, row by row. */
const DIGITS = [
  '111101101101111',
  '010110010010111',
  '111001111100111',
  '111001111001111',
  '101101111001001',
  '111100111001111',
  '111100111101111',
  '111001001001001',
  '111101111101111',
  '111101111001111',
];
const [AMBER, INK] = [
  [0x66, 0xd1, 0xff, 0xff],
  [0x00, 0x1c, 0x2b, 0xff],
];
const MOST = 99;

/** A copy of a square BGRA bitmap, with the count in its lower right corner. */
export function withBadge(bitmap: Buffer, side: number, count: number): Buffer {
  const digits = Array.from(String(Math.min(count, MOST)), (digit) => DIGITS[Number(digit)] ?? '');
  const dot = Math.max(1, Math.floor(side / 10));
  const [width, height] = [(4 * digits.length + 1) * dot, 7 * dot];
  const drawn = Buffer.from(bitmap);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [column, row] = [Math.floor(x / dot) - 1, Math.floor(y / dot) - 1];
      const isInk = column % 4 < 3 && digits[Math.floor(column / 4)]?.[row * 3 + (column % 4)] === '1';
      drawn.set(isInk ? INK : AMBER, 4 * ((side - height + y) * side + side - width + x));
    }
  }
  return drawn;
}
