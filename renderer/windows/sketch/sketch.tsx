import { Crop, Pencil, Undo2 } from 'lucide-react';
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { t } from '../../../electron/api/language.ts';
import { letterOf } from '../../../electron/api/model/keys.ts';
import { sketchPlace, storeImage, useStoredImage } from '../../input/attachments.tsx';
import { useUnsentValue } from '../../input/use-unsent.ts';
import { desk, query } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';
import { holdsCommand } from '../../host/keys.ts';
import { cutOut, frameOf, INK, type Mark, paint, type Spot } from './marks.ts';
import './sketch.css';

const KEY_STEP = 0.02;
const ARROWS: Record<string, Spot | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A drag may go past the edge. */
const onPicture = (spot: number[]): Spot => spot.map((share) => Math.max(0, Math.min(1, share))) as Spot;

export function Sketch(): ReactNode {
  const url = useStoredImage(query('imageId'));
  const canvas = useRef<HTMLCanvasElement>(null);
  const [picture, setPicture] = useState<HTMLImageElement>();
  const { left, keep, drop } = useUnsentValue(sketchPlace(query('imageId')));
  const [changed, setChanged] = useState<Mark[]>();
  const marks = useMemo(() => changed ?? (JSON.parse(left ?? '[]') as Mark[]), [changed, left]);
  const setMarks = (change: (before: Mark[]) => Mark[]): void =>
    setChanged((before) => change(before ?? marks));
  const [isDragging, setIsDragging] = useState(false);
  const [tool, setTool] = useState<Mark['tool']>('pen');
  const [pen, setPen] = useState<{ at: Spot; down: boolean }>();

  useEffect(() => {
    if (!url) return;
    const image = new Image();
    image.src = url;
    showOutcome(image.decode().then(() => setPicture(image)));
    canvas.current?.focus();
  }, [url]);
  useEffect(() => {
    if (canvas.current && picture) paint(canvas.current, picture, marks);
  }, [picture, marks]);
  // Once for each stroke, since all of them are written every time.
  useEffect(() => {
    if (!changed || isDragging) return;
    if (changed.length > 0) keep(JSON.stringify(changed));
    else drop();
  }, [changed, isDragging, keep, drop]);

  const begin = (...spots: Spot[]): void => setMarks((before) => [...before, { tool, spots }]);
  const extend = (spot: Spot): void =>
    setMarks((before) => before.with(-1, { tool, spots: [...(before.at(-1)?.spots ?? []), spot] }));
  const canExtend = marks.at(-1)?.tool === tool;
  const undo = (): void => setMarks((before) => before.slice(0, -1));
  const take = (chosen: Mark['tool']): void => {
    setTool(chosen);
    canvas.current?.focus();
  };
  const cancel = (): void => {
    drop();
    void desk('closeWindow', {});
  };
  const finish = (): void => {
    if (!canvas.current || !picture) return;
    const stored = cutOut(canvas.current, picture, marks).then(storeImage);
    showOutcome(stored.then((imageId) => desk('finishSketch', { imageId })));
  };
  const spotOf = ({ clientX, clientY, currentTarget }: PointerEvent): Spot => {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return onPicture([(clientX - x) / width, (clientY - y) / height]);
  };

  const onKey = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    const letter = letterOf(event);
    if (event.key === 'Escape') cancel();
    if (event.key === 'Enter' && event.target === canvas.current) finish();
    if (letter === 'z' && holdsCommand(event)) undo();
    if (letter === 'c' && !holdsCommand(event)) take('crop');
    if (letter === 'd' && !holdsCommand(event)) take('pen');
    if (!arrow) return;
    const from = pen?.at ?? [0.5, 0.5];
    const at = onPicture(from.map((share, axis) => share + (arrow[axis] ?? 0) * KEY_STEP));
    if (event.shiftKey && pen?.down && canExtend) extend(at);
    else if (event.shiftKey) begin(from, at);
    setPen({ at, down: event.shiftKey });
  };

  const frame = picture && frameOf(picture, marks);
  return (
    <main className="panel sketch" onKeyDown={onKey}>
      <header>
        <h1>{t('Draw or crop')}</h1>
        <IconButton
          icon={Pencil}
          label={t('Draw (D)')}
          aria-pressed={tool === 'pen'}
          onClick={() => take('pen')}
        />
        <IconButton
          icon={Crop}
          label={t('Crop (C)')}
          aria-pressed={tool === 'crop'}
          onClick={() => take('crop')}
        />
        <span className="muted spacer truncate">
          {tool === 'pen'
            ? t('Drag to draw, or move with the arrow keys and hold Shift.')
            : t('Drag over the part to keep, or move with the arrow keys and hold Shift.')}
        </span>
        <FlashLine />
        <IconButton repeats icon={Undo2} label={t('Undo')} disabled={marks.length === 0} onClick={undo} />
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
              setIsDragging(true);
              begin(spotOf(press), spotOf(press));
            }}
            onLostPointerCapture={() => setIsDragging(false)}
            onPointerMove={(move) =>
              move.currentTarget.hasPointerCapture(move.pointerId) && canExtend && extend(spotOf(move))
            }
          />
          {frame && <span className="crop-frame" style={frame} />}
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
