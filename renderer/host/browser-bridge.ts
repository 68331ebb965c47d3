// Stands in for the preload script when `pickle explore` serves the page.
import type { Bridge, DeskMethods } from '../../electron/api/methods/desk.ts';
import { phrase, phraseOf, Refusal, verbatim } from '../../electron/api/language.ts';
import { isSafeLink } from '../../electron/api/model/links.ts';
import type { InputOf, Reply } from '../../electron/api/methods/table.ts';

const DESK: { [Name in keyof DeskMethods]?: (input: InputOf<DeskMethods[Name]>) => unknown } = {
  ready: () => undefined,
  closeWindow: () => window.close(),
  openHandoff: ({ id }) => window.open(`?${new URLSearchParams({ page: 'handoff', id }).toString()}`),
  openLink: ({ url }) => {
    if (!isSafeLink(url)) throw new Refusal('Only web and mail links can be opened.');
    window.open(url, '_blank', 'noreferrer');
  },
  copy: ({ text }) => {
    if (!isSecureContext)
      throw new Refusal('Browsers allow copying only on localhost or HTTPS. Select the text instead.');
    return navigator.clipboard.writeText(text);
  },
};

async function callDesk(name: string, input: unknown): Promise<Reply> {
  const act = DESK[name as keyof DeskMethods] as ((input: unknown) => unknown) | undefined;
  if (!act) return { refused: phrase('This works only in the app, not in a browser.') };
  try {
    await act(input);
    return { result: null };
  } catch (error) {
    return { refused: phraseOf(error) };
  }
}

async function callServer(name: string, input: unknown, signal?: AbortSignal): Promise<Reply> {
  try {
    // Relative, so that it carries the token in the page's own path.
    const response = await fetch('call', { method: 'POST', body: JSON.stringify({ name, input }), signal });
    return response.ok ? ((await response.json()) as Reply) : { refused: verbatim(await response.text()) };
  } catch {
    return { refused: phrase('“pickle explore” does not answer. Start it again and open its new link.') };
  }
}

export const browserBridge: Bridge = {
  call: (table, name, input, signal) =>
    table === 'desk' ? callDesk(name, input) : callServer(name, input, signal),
  // The server pushes nothing: pages ask for what has changed.
  listen: () => undefined,
  pathOf: () => '',
};
