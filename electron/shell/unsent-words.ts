import type { HostLink } from './host-link.ts';
import type { PageWindow } from './windows/page-window.ts';

type Fields = Map<string, { id: string; text: string }>;

/** A copy of what is typed outside a composer. If its field or its page goes, it joins the Pickle's draft. */
export class UnsentWords {
  private readonly pages = new WeakMap<PageWindow, Fields>();

  constructor(private readonly link: HostLink) {}

  note(page: PageWindow, { field, id, text }: { field: string; id: string; text: string }): void {
    const fields = this.pages.get(page) ?? this.watch(page);
    if (text.trim()) fields.set(field, { id, text });
    else fields.delete(field);
  }

  /** Of one field, or of all. */
  async keep(page: PageWindow, field?: string): Promise<void> {
    const fields = this.pages.get(page);
    const unsent = [...(fields ?? [])].filter(([name]) => name === (field ?? name));
    for (const [name] of unsent) fields?.delete(name);
    await Promise.all(unsent.map(([, words]) => this.link.call('addToDraft', words)));
  }

  private watch(page: PageWindow): Fields {
    const fields: Fields = new Map();
    const keep = (): void => void this.keep(page).catch(console.error);
    this.pages.set(page, fields);
    page.window.on('closed', keep).webContents.on('render-process-gone', keep);
    return fields;
  }
}
