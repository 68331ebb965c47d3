import type { Page } from 'playwright-core';

/** As from a file manager. */
export async function dropFiles(page: Page, files: string[]) {
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await input.send('Input.dispatchDragEvent', { type, x: 200, y: 50, data });
}
