import { app, ipcMain, type Session, session } from 'electron';
import { deskMethods, type DeskMethods } from '../api/methods/desk.ts';
import { dispatch, type Handlers, type Reply } from '../api/methods/table.ts';
import type { Host } from '../host/host.ts';
import type { Connection } from '../host/transport/socket-server.ts';
import { EventPacer } from './event-pacer.ts';
import { PageWindow } from './windows/page-window.ts';
import { mayUseMicrophone } from './input/permissions.ts';

/** Pages come from our own files and get nothing from the network. Of all devices, composers may have the microphone. */
function confine(pages: Session): void {
  pages.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, (_request, decide) =>
    decide({ cancel: true }),
  );
  pages.setPermissionRequestHandler((contents, permission, decide, details) => {
    const onlyAudio =
      permission === 'media' && 'mediaTypes' in details && details.mediaTypes?.join() === 'audio';
    if (onlyAudio && ['card', 'quick'].includes(PageWindow.of(contents)?.page ?? ''))
      void mayUseMicrophone().then(decide);
    else decide(false);
  });
}

export function confinePages(): void {
  confine(session.defaultSession);
  app.on('session-created', confine);
}

/** It lasts as long as the page's scripts do: a page that is loaded again after a crash gets a new one. */
function connect(host: Host, page: PageWindow, onClose: () => void): Connection {
  const { webContents } = page.window;
  const events = new EventPacer(
    (event) => {
      if (!webContents.isDestroyed() && !webContents.isCrashed()) webContents.send('event', event);
    },
    () => page.isOpen && !page.window.isFocused(),
  );
  const connection = host.connect((event) => events.send(event));
  const close = (): void => {
    webContents.off('destroyed', close).off('render-process-gone', close);
    onClose();
    connection.close();
  };
  webContents.on('destroyed', close).on('render-process-gone', close);
  // A page has seen the effects of its call by the time that it gets the answer.
  return { ...connection, call: (name, input) => connection.call(name, input).finally(() => events.flush()) };
}

export function servePages(host: Host, desk: Handlers<DeskMethods, PageWindow>): void {
  const connections = new WeakMap<PageWindow, Connection>();
  const connectionOf = (page: PageWindow): Connection => {
    const connection = connections.get(page) ?? connect(host, page, () => connections.delete(page));
    connections.set(page, connection);
    return connection;
  };

  ipcMain.handle(
    'call',
    ({ sender, senderFrame }, table: unknown, name: unknown, input: unknown): Promise<Reply> => {
      const window = PageWindow.of(sender);
      if (!window || senderFrame !== sender.mainFrame) throw new Error('Not one of our pages.');
      return table === 'desk'
        ? dispatch(deskMethods, desk, { name: String(name), input }, window)
        : connectionOf(window).call(String(name), input);
    },
  );
}
