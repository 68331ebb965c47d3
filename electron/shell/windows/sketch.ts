import { screen } from 'electron';
import { middleOf, within } from './geometry.ts';
import { PageWindow } from './page-window.ts';

const SHARE_OF_SCREEN = 0.8;

/** Windows for drawing on an attached image. */
export class Sketches {
  private readonly open = new Map<PageWindow, { imageId: string; end: (drawn: string | null) => void }>();

  /** The result is an event, because the page that asked may have crashed and come back meanwhile. */
  async draw(imageId: string, from: PageWindow): Promise<void> {
    // A second window would write over the marks of the first.
    for (const [sketch, open] of this.open) if (open.imageId === imageId) return sketch.reveal(true);
    const { workArea } = screen.getDisplayMatching(from.window.getBounds());
    const [width, height] = [workArea.width * SHARE_OF_SCREEN, workArea.height * SHARE_OF_SCREEN];
    const { x, y } = middleOf(workArea);
    const bounds = within(workArea, { x: x - width / 2, y: y - height / 2, width, height });
    const sketch = new PageWindow('sketch', { floating: true, query: { imageId }, ...bounds });
    void sketch.reveal(true);
    // Nobody would be left to take the picture. Its marks are kept.
    const [asker, close] = [from.window, (): void => sketch.close()];
    asker.once('closed', close);
    const drawn = await new Promise<string | null>((resolve) => {
      this.open.set(sketch, { imageId, end: resolve });
      sketch.window.on('closed', () => resolve(null));
    });
    asker.off('closed', close);
    this.open.delete(sketch);
    sketch.close();
    void from.send({ type: 'sketched', imageId, drawn });
    if (from.isOpen && from.window.isVisible()) void from.reveal(true);
  }

  finish(sketch: PageWindow, imageId: string): void {
    this.open.get(sketch)?.end(imageId);
  }
}
