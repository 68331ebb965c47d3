// Current models call tools from JavaScript. This is what a script's text tells of its calls.
import { asString, type JsonObject, parseObject } from '../../../base/json.ts';

const LITERAL = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|`(?:[^`\\]|\\[^])*`/.source;
const SCRIPT_COMMAND = new RegExp(
  `tools\\.exec_command\\(\\s*\\{[^{}]{0,300}?\\bcmd["']?\\s*:\\s*(${LITERAL})`,
  'g',
);
const SCRIPT_FOLDER = new RegExp(`^[^{}]{0,300}?\\bworkdir["']?\\s*:\\s*(${LITERAL})`);
const SCRIPT_PATCH = new RegExp(`(?=["'\`]\\*\\*\\* Begin Patch)(${LITERAL})`);
const SCRIPT_STEP = new RegExp(`\\b(step|status)["']?\\s*:\\s*(${LITERAL})`, 'g');
/** Beyond this, matching a literal could exhaust the stack. Codex's own report still tells what ran. */
const MAX_SCRIPT_CHARS = 500_000;
const SCRIPT_POLL = /tools\.write_stdin\(\s*\{\s*["']?session_id["']?\s*:\s*(\d+)/g;
const LITERALS = new RegExp(LITERAL, 'g');
const BRANCH = /\b(if|else|catch)\b|\?|&&|\|\|/;
const PRINT = /\btext\((?:JSON\.stringify\()?(\w+)?(?:\[(\d+)\])?/g;

interface ScriptCommand {
  cmd: string;
  workdir?: string;
  at: number;
}

function literalValue(literal: string): string {
  const json = literal.startsWith('"') ? asString(parseObject(`{"value":${literal}}`)?.value) : undefined;
  return (
    json ?? literal.slice(1, -1).replace(/\\([^])/g, (_escape, char: string) => (char === 'n' ? '\n' : char))
  );
}

/** Those that are written out. */
export function* commandsIn(script: string): Generator<ScriptCommand, undefined> {
  const source = script.slice(0, MAX_SCRIPT_CHARS);
  for (const { 0: call, 1: cmd = '', index: at } of source.matchAll(SCRIPT_COMMAND)) {
    const folder = SCRIPT_FOLDER.exec(source.slice(at + call.length))?.[1];
    yield {
      cmd: literalValue(cmd),
      workdir: folder && !folder.includes('${') ? literalValue(folder) : undefined,
      at,
    };
  }
}

/** Whether all of its commands run, and it prints their results in that order. */
export function printsInOrder(script: string): boolean {
  const code = script.slice(0, MAX_SCRIPT_CHARS).replace(LITERALS, '""');
  if (BRANCH.test(code.slice(0, code.lastIndexOf('tools.')))) return false;
  const places = Array.from(code.matchAll(PRINT), ([, name, index = 0]) =>
    name ? code.search(new RegExp(`\\b${name}\\b`)) + Number(index) : NaN,
  );
  return places.every((place, at) => at === 0 || place > (places[at - 1] ?? NaN));
}

export function patchIn(script: string): { patch: string; at: number } | undefined {
  const found = script.includes('tools.apply_patch(') && SCRIPT_PATCH.exec(script.slice(0, MAX_SCRIPT_CHARS));
  return found ? { patch: literalValue(found[0]), at: found.index } : undefined;
}

/** The running commands that a script asks about, if it does nothing else. */
export function polledBy(script: string): string[] {
  const polled = Array.from(script.matchAll(SCRIPT_POLL), ([, id = '']) => id);
  return polled.length > 0 && script.match(/\btools\./g)?.length === polled.length ? polled : [];
}

export function planItemsIn(script: string): JsonObject[] {
  const items: JsonObject[] = [];
  if (!script.includes('tools.update_plan(')) return items;
  for (const [, key = '', literal = ''] of script.slice(0, MAX_SCRIPT_CHARS).matchAll(SCRIPT_STEP)) {
    const last = items.at(-1);
    if (last && !(key in last)) last[key] = literalValue(literal);
    else items.push({ [key]: literalValue(literal) });
  }
  return items;
}
