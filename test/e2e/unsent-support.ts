import Sqlite from 'better-sqlite3';
import type { Page } from 'playwright-core';
import { storeFile } from '../../electron/store/database.ts';
import type { App } from '../support/app.ts';
import type { World } from '../support/world.ts';

/** Calls arrive in order, so what was typed before has left the page. */
export const arrived = (page: Page) => page.evaluate(() => window.pickle.call('host', 'hostInfo', {}));

function stored(world: World, query: string, ...values: string[]) {
  const db = new Sqlite(storeFile(world.dataFolder), { readonly: true });
  const column = db
    .prepare(query)
    .pluck()
    .all(...values) as string[];
  db.close();
  return column;
}

export const keptIn = (world: World) => stored(world, 'SELECT DISTINCT field FROM unsent');
export const secondsKeptIn = (world: World) =>
  Number(stored(world, "SELECT total(length(content)) / 4 / 16000 FROM unsent WHERE kind = 'speech'")[0]);
export const keptFor = (world: World, id: string) =>
  stored(world, 'SELECT field FROM unsent WHERE pickle = ?', id);
export const draftIn = (world: World, id: string) =>
  stored(world, 'SELECT text FROM drafts WHERE owner = ?', id)[0];
export const draftImagesIn = (world: World, id: string) =>
  stored(world, 'SELECT value FROM drafts, json_each(images) WHERE owner = ?', id);

/** Playwright cannot reach a page again after its crash, so the result runs a script in the one that comes back. */
export async function crash(app: App, page: Page) {
  await arrived(page);
  const { id, pid } = await app.electron.evaluate(({ webContents }, url) => {
    const contents = webContents.getAllWebContents().find((one) => one.getURL() === url)!;
    return { id: contents.id, pid: contents.getOSProcessId() };
  }, page.url());
  const crashed = page.waitForEvent('crash');
  process.kill(pid, 'SIGKILL');
  await crashed;
  return (script: string) =>
    app.electron.evaluate(
      ({ webContents }, [contentsId, code]) => {
        const contents = webContents.fromId(contentsId)!;
        return contents.isCrashed() || contents.isLoading() ? undefined : contents.executeJavaScript(code);
      },
      [id, script] as const,
    );
}
