import type { DraftContent, DraftInsert } from './pickle.ts';

export const EMPTY_DRAFT: DraftContent = { text: '', images: [] };

export function beginsWith(draft: DraftContent, text: string): boolean {
  return text === '' || `${draft.text}\n\n`.startsWith(`${text}\n\n`);
}

/** A line break that was typed before speaking stays. */
export function withSpoken(text: string, words: string): string {
  return text && words && !/\s$/.test(text) ? `${text} ${words}` : text + words;
}

/** Puts `insert` ahead of what is already there, destroying neither. */
export function withInsert(draft: DraftContent, insert: DraftInsert): DraftContent {
  if (insert.withdrawn) {
    const text =
      insert.text && beginsWith(draft, insert.text) ? draft.text.slice(insert.text.length + 2) : draft.text;
    return { text, images: draft.images.filter((id) => !insert.images.includes(id)) };
  }
  return {
    text: [insert.text, draft.text].filter(Boolean).join('\n\n'),
    images: [...insert.images, ...draft.images],
  };
}

export type ComposerCommand =
  | { kind: 'compact'; instructions: string }
  | { kind: 'tree' }
  | { kind: 'name'; title: string }
  | { kind: 'shell'; command: string; hidden: boolean }
  | { kind: 'message' };

/** Agents have these only in their terminal interfaces, so we carry them out ourselves. */
export function parseComposer(text: string): ComposerCommand {
  const [, name, rest = ''] = /^\/(compact|tree|name)(?:\s+([^]*))?$/.exec(text.trim()) ?? [];
  if (name === 'compact') return { kind: 'compact', instructions: rest };
  if (name === 'name') return { kind: 'name', title: rest };
  if (name === 'tree' && !rest) return { kind: 'tree' };
  // `![` opens a Markdown image.
  const [, bangs, command] = /^(!!|!(?![![]))\s*(\S[^]*)$/.exec(text) ?? [];
  return command ? { kind: 'shell', command, hidden: bangs === '!!' } : { kind: 'message' };
}

/** The `/word` that a text begins with. A path has a dot or another slash in it, and a space before it says "no command". */
export function slashWordOf(text: string): { name: string; rest: string } | undefined {
  const [, name, rest = ''] = /^\/([\p{L}\d][\p{L}\d_:-]*)(?:\s+([^]*))?$/u.exec(text) ?? [];
  return name ? { name, rest: rest.trim() } : undefined;
}

const CARD_COMMAND = /^(new|clear|reset|tree|rewind|resume|sessions|login|settings|quit|exit)$/;

/** Whether the text is for a card to carry out, even where the agent has a command of that name. */
export function isForCard(text: string): boolean {
  const { name = '', rest } = slashWordOf(text) ?? {};
  // An agent may take names of models that it does not list.
  return CARD_COMMAND.test(name) || (/^models?$/.test(name) && !rest);
}
