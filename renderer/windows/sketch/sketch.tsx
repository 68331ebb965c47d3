import { Undo2 } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { storeImage, useStoredImage } from '../../input/attachments.tsx';
import { desk, query } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { attempt, FlashLine } from '../../ui/flash.tsx';
import { holdsCommand } from '../../host/keys.ts';
import './sketch.css';

/** As shares of the picture's width and height. */
type Spot = [x: number, y: number];

const INK = '#ff2d55';
const KEY_STEP = 0.02;
const ARROWS: Record<string, Spot | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function paint(canvas: HTMLCanvasElement, picture: HTMLImageElement, strokes: Spot[][]): void {
  const { naturalWidth: width, naturalHeight: height } = picture;
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) return;
  context.drawImage(picture, 0, 0);
  Object.assign(context, {
    strokeStyle: INK,
    lineWidth: Math.max(3, width / 260),
    lineCap: 'round',
    lineJoin: 'round',
  });
  for (const stroke of strokes) {
    context.beginPath();
    for (const [x, y] of stroke) context.lineTo(x * width, y * height);
    context.stroke();
  }
}

export function Sketch(): ReactNode {
  const url = useStoredImage(query('imageId'));
  const canvas = useRef<HTMLCanvasElement>(null);
  const [picture, setPicture] = useState<HTMLImageElement>();
  const [strokes, setStrokes] = useState<Spot[][]>([]);
  const [pen, setPen] = useState<{ at: Spot; down: boolean }>();

  useEffect(() => {
    if (!url) return;
    const image = new Image();
    image.src = url;
    attempt(image.decode().then(() => setPicture(image)));
    canvas.current?.focus();
  }, [url]);
  useEffect(() => {
    if (canvas.current && picture) paint(canvas.current, picture, strokes);
  }, [picture, strokes]);

  const begin = (...spots: Spot[]): void => setStrokes((before) => [...before, spots]);
  const extend = (spot: Spot): void =>
    setStrokes((before) => before.with(-1, [...(before.at(-1) ?? []), spot]));
  const undo = (): void => setStrokes(strokes.slice(0, -1));
  const cancel = (): void => void desk('closeWindow', {});
  const finish = (): void => {
    canvas.current?.toBlob(
      (blob) => blob && attempt(storeImage(blob).then((imageId) => desk('finishSketch', { imageId }))),
    );
  };
  const spotOf = ({ clientX, clientY, currentTarget }: PointerEvent): Spot => {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return [(clientX - x) / width, (clientY - y) / height];
  };

  const onKey = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (event.key === 'Escape') cancel();
    if (event.key === 'Enter' && event.target === canvas.current) finish();
    if (event.code === 'KeyZ' && holdsCommand(event)) undo();
    if (!arrow) return;
    const from = pen?.at ?? [0.5, 0.5];
    const at = from.map((share, axis) =>
      Math.max(0, Math.min(1, share + (arrow[axis] ?? 0) * KEY_STEP)),
    ) as Spot;
    if (event.shiftKey && pen?.down && strokes.length > 0) extend(at);
    else if (event.shiftKey) begin(from, at);
    setPen({ at, down: event.shiftKey });
  };

  return (
    <main className="panel sketch" onKeyDown={onKey}>
      <header>
        <h1>{t('Draw on the image')}</h1>
        <span className="muted spacer truncate">
          {t('Drag to draw, or move with the arrow keys and hold Shift.')}
        </span>
        <FlashLine />
        <IconButton icon={Undo2} label={t('Undo')} disabled={strokes.length === 0} onClick={undo} />
        <Button onClick={cancel}>{t('Cancel')}</Button>
        <Button look="primary" onClick={finish}>
          {t('Done')}
        </Button>
      </header>
      <div className="easel">
        <div>
          <canvas
            ref={canvas}
            tabIndex={0}
            role="img"
            aria-label={t('Attached image')}
            onPointerDown={(press) => {
              press.currentTarget.setPointerCapture(press.pointerId);
              begin(spotOf(press), spotOf(press));
            }}
            onPointerMove={(move) =>
              move.currentTarget.hasPointerCapture(move.pointerId) &&
              strokes.length > 0 &&
              extend(spotOf(move))
            }
          />
          {pen && (
            <span
              className="pen"
              style={{ left: `${pen.at[0] * 100}%`, top: `${pen.at[1] * 100}%`, borderColor: INK }}
            />
          )}
        </div>
      </div>
    </main>
  );
}
