import { app, ipcMain, type Session, session, type WebContents } from 'electron';
import { deskMethods, type DeskMethods } from '../api/methods/desk.ts';
import { dispatch, type Handlers, type Reply } from '../api/methods/table.ts';
import type { Host } from '../host/host.ts';
import type { Connection } from '../host/transport/socket-server.ts';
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

export function servePages(host: Host, desk: Handlers<DeskMethods, PageWindow>): void {
  const connections = new WeakMap<WebContents, Connection>();
  const connectionOf = (sender: WebContents): Connection => {
    const known = connections.get(sender);
    if (known) return known;
    const connection = host.connect((event) => {
      if (!sender.isDestroyed() && !sender.isCrashed()) sender.send('event', event);
    });
    connections.set(sender, connection);
    sender.once('destroyed', () => connection.close());
    return connection;
  };

  ipcMain.handle(
    'call',
    ({ sender, senderFrame }, table: unknown, name: unknown, input: unknown): Promise<Reply> => {
      const window = PageWindow.of(sender);
      if (!window || senderFrame !== sender.mainFrame) throw new Error('Not one of our pages.');
      return table === 'desk'
        ? dispatch(deskMethods, desk, { name: String(name), input }, window)
        : connectionOf(sender).call(String(name), input);
    },
  );
}
