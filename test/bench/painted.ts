import type { Page } from 'playwright-core';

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
