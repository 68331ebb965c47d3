// Our hooks and our MCP server in an agent's JSON settings.
import { isDeepStrictEqual } from 'node:util';
import { getNodePath, getNodeValue, type Node } from 'jsonc-parser';
import type { ConfigEntry } from '../../agents/kit/hooks/hooks.ts';
import { asObject } from '../../base/json.ts';
import { append, holdsNoValue, nodeAt, remove, replace, treeOf } from './json-text.ts';
import { isOurServer, PlaceTaken, wantedServer } from './ownership.ts';
import { lineBreakOf } from './text-entries.ts';

type HooksEntry = Extract<ConfigEntry, { kind: 'json-hooks' }>;
type KeyEntry = Extract<ConfigEntry, { kind: 'json-key' }>;

/** Matches whichever data folder the hook was installed from. */
export const OUR_COMMAND = /^PICKLE_HOME=.*\/bin\/pickle'? hook /s;

function valueOf(node: Node): unknown {
  return JSON.parse(JSON.stringify(getNodeValue(node)));
}

function isOurs(node: Node): boolean {
  return ['command', 'bash'].some((key) => OUR_COMMAND.test(String(nodeAt(node, [key])?.value)));
}

/** Our entries in an event's list: a whole group, or just our command where the person has added to the group. */
function oursIn(list: Node | undefined): Node[] {
  return (list?.type === 'array' ? (list.children ?? []) : []).flatMap((entry) => {
    const commands = nodeAt(entry, ['hooks'])?.children ?? [];
    return isOurs(entry) || (commands.length > 0 && commands.every(isOurs)) ? entry : commands.filter(isOurs);
  });
}

/** One file being edited. `created` remembers the keys that we added, so that only those go again. */
export class JsonSettings {
  constructor(
    public text: string,
    private readonly file: string,
    private readonly created: Set<string>,
  ) {}

  /** Gives a file with no value an object, which `removeRoot` takes back if the file was the person's. */
  addRoot(isTheirs: boolean): void {
    if (!holdsNoValue(this.text)) return;
    this.text = `{}${lineBreakOf(this.text)}${this.text}`;
    if (isTheirs) this.created.add(this.nameOf([], 'root'));
  }

  removeRoot(): void {
    const rest = this.text.replace(/^\{\}\r?\n/, '');
    if (rest !== this.text && this.created.delete(this.nameOf([], 'root'))) this.text = rest;
  }

  addHooks({ path, entries, required = {} }: HooksEntry): void {
    for (const [key, value] of Object.entries(required)) if (!this.at([key])) this.create([key], value);
    for (const [event, entry] of Object.entries(entries)) {
      const place = [...path, event];
      const list = this.at(place);
      const [ours, ...more] = oursIn(list);
      if (ours && more.length === 0 && list?.children?.some(({ offset }) => offset === ours.offset)) {
        // In its place: Codex knows the hooks that the person trusted by their position.
        if (!isDeepStrictEqual(valueOf(ours), entry)) this.text = replace(this.text, ours, entry);
        continue;
      }
      this.removeOurs(place);
      this.text = this.appendTo(place, 'array', entry);
    }
  }

  removeHooks({ path, required = {} }: HooksEntry): void {
    const events = this.at(path);
    for (const event of Object.keys(events ? asObject(valueOf(events)) : {})) {
      this.removeOurs([...path, event]);
      this.prune([...path, event]);
    }
    const keys = Object.keys(asObject(valueOf(treeOf(this.text))));
    if (keys.some((key) => !Object.hasOwn(required, key))) return;
    for (const key of keys) if (this.created.delete(this.nameOf([key]))) this.drop([key]);
  }

  addKey({ path, value }: KeyEntry): void {
    const node = this.at(path);
    if (!node) {
      this.text = this.appendTo(path.slice(0, -1), 'object', value, path.at(-1));
      return;
    }
    const present = valueOf(node);
    const wanted = wantedServer(present, value);
    if (!isDeepStrictEqual(present, wanted)) this.text = replace(this.text, node, wanted);
  }

  removeKey({ path, value }: KeyEntry): void {
    const node = this.at(path);
    if (node && !isOurServer(valueOf(node), value)) throw new PlaceTaken();
    this.drop(path);
    this.prune(path.slice(0, -1));
  }

  private at(path: readonly string[]): Node | undefined {
    return nodeAt(treeOf(this.text), path);
  }

  private nameOf(path: readonly string[], ...fact: string[]): string {
    return [this.file, path.join('.'), ...fact].join('#');
  }

  /** Noted for a container of the person's that held only space, such as `{ }`. */
  private spaceIn(container: Node): string {
    return this.nameOf(getNodePath(container).map(String), 'space');
  }

  private create(path: readonly string[], value: unknown): void {
    this.text = this.appendTo(path.slice(0, -1), 'object', value, path.at(-1));
    this.created.add(this.nameOf(path));
  }

  private appendTo(path: readonly string[], type: 'object' | 'array', value: unknown, key?: string): string {
    if (!this.at(path)) this.create(path, type === 'array' ? [] : {});
    const container = this.at(path);
    if (container?.type !== type) throw new Error(`"${path.join('.')}" is not an ${type}`);
    if (!container.children?.length && container.length > 2) this.created.add(this.spaceIn(container));
    return append(this.text, container, value, key);
  }

  private drop(path: readonly string[]): void {
    const node = this.at(path);
    if (node) this.take(node);
  }

  private take(node: Node): void {
    const container = (node.parent?.type === 'property' ? node.parent.parent : node.parent) as Node;
    const hadSpace = container.children?.length === 1 && this.created.delete(this.spaceIn(container));
    this.text = remove(this.text, node, hadSpace);
  }

  private removeOurs(path: readonly string[]): void {
    for (let [node] = oursIn(this.at(path)); node; [node] = oursIn(this.at(path))) this.take(node);
  }

  private prune(path: readonly string[]): void {
    const node = this.at(path);
    const isEmpty = node && /^[[{]\s*[\]}]$/.test(this.text.slice(node.offset, node.offset + node.length));
    if (!isEmpty || !this.created.delete(this.nameOf(path))) return;
    this.drop(path);
    this.prune(path.slice(0, -1));
  }
}
