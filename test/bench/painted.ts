import type { Page } from 'playwright-core';
import { type Running, until } from './stage.ts';

/** The time just after the first frame whose conversation shows the text. */
export async function paintedAt(page: Page, text: string) {
  return page.evaluate(async (wanted) => {
    const deadline = Date.now() + 60_000;
    do {
      if (Date.now() > deadline) throw new Error(`“${wanted}” is not in: ${document.body.innerText}`);
      await new Promise(requestAnimationFrame);
    } while (!document.querySelector<HTMLElement>('.conversation')?.innerText.includes(wanted));
    await new Promise((resolve) => window.setTimeout(resolve));
    return Date.now();
  }, text);
}

/** From the start of the process to a page's first contentful paint. */
export const timeFirstPaint = (urlPart: string) => async (running: Running) => {
  const page = await (await running.attach()).page(urlPart);
  const painted = await until('the first paint', () =>
    page.evaluate(
      () =>
        performance
          .getEntriesByName('first-contentful-paint')
          .map(({ startTime }) => performance.timeOrigin + startTime)[0],
    ),
  );
  return painted - running.startedAt;
};

/** When a page painted its largest text, which in a card is a message. */
export const filledAt = (page: Page) =>
  page.evaluate(
    () =>
      new Promise<number>((resolve, reject) => {
        window.setTimeout(reject, 10_000, new Error('Nothing was painted.'));
        new PerformanceObserver((paints) =>
          resolve(performance.timeOrigin + paints.getEntries().at(-1)!.startTime),
        ).observe({ type: 'largest-contentful-paint', buffered: true });
      }),
  );
