// What the person has done to a picture, and the picture that comes of it.

/** As shares of the picture's width and height. */
export type Spot = [x: number, y: number];

export interface Mark {
  tool: 'pen' | 'crop';
  spots: Spot[];
}

export const INK = '#ff2d55';
const SHADE = '#00000099';
/** Anything thinner was a click, not a drag. */
const MIN_CROP_PIXELS = 8;
const PHOTO_QUALITY = 0.92;

type Region = [x: number, y: number, width: number, height: number];

/** In the picture's pixels: what the last crop keeps. */
function keptRegion({ naturalWidth, naturalHeight }: HTMLImageElement, marks: readonly Mark[]): Region {
  const pixel = ([x, y]: Spot = [0, 0]): Spot => [
    Math.round(x * naturalWidth),
    Math.round(y * naturalHeight),
  ];
  const regions = marks
    .filter(({ tool }) => tool === 'crop')
    .map(({ spots }): Region => {
      const [[x1, y1], [x2, y2]] = [pixel(spots[0]), pixel(spots.at(-1))];
      return [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
    });
  const last = regions.findLast(([, , width, height]) => Math.min(width, height) >= MIN_CROP_PIXELS);
  return last ?? [0, 0, naturalWidth, naturalHeight];
}

/** The whole picture with its strokes, shaded where it will be cut away. */
export function paint(canvas: HTMLCanvasElement, picture: HTMLImageElement, marks: readonly Mark[]): void {
  const { naturalWidth: width, naturalHeight: height } = picture;
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) return;
  context.drawImage(picture, 0, 0);
  Object.assign(context, {
    fillStyle: SHADE,
    strokeStyle: INK,
    lineWidth: Math.max(3, width / 260),
    lineCap: 'round',
    lineJoin: 'round',
  });
  for (const { spots } of marks.filter(({ tool }) => tool === 'pen')) {
    context.beginPath();
    for (const [x, y] of spots) context.lineTo(x * width, y * height);
    context.stroke();
  }
  context.beginPath();
  context.rect(0, 0, width, height);
  context.rect(...keptRegion(picture, marks));
  context.fill('evenodd');
}

/** Where the kept region is on the picture, for a frame around it. Null when all of it is kept. */
export function frameOf(
  picture: HTMLImageElement,
  marks: readonly Mark[],
): Record<'left' | 'top' | 'width' | 'height', string> | null {
  const { naturalWidth, naturalHeight } = picture;
  const [x, y, width, height] = keptRegion(picture, marks);
  if (width === naturalWidth && height === naturalHeight) return null;
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x, naturalWidth),
    top: share(y, naturalHeight),
    width: share(width, naturalWidth),
    height: share(height, naturalHeight),
  };
}

/** The kept region of a painted canvas, as a PNG. A photograph keeps its format, or it would grow too large. */
export function cutOut(
  canvas: HTMLCanvasElement,
  picture: HTMLImageElement,
  marks: readonly Mark[],
): Promise<Blob> {
  const [x, y, width, height] = keptRegion(picture, marks);
  const kept = new OffscreenCanvas(width, height);
  kept.getContext('2d')?.drawImage(canvas, -x, -y);
  const type = /^data:(image\/(?:jpeg|webp))/.exec(picture.src)?.[1];
  return kept.convertToBlob({ type, quality: PHOTO_QUALITY });
}
