// A search such as `grep -rh` does not say which file a line is from, so each one that it searched counts.
import { basename, isAbsolute } from 'node:path';
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { isFinderFile } from '../../base/paths.ts';
import { filesBelow } from '../redaction/settings-files.ts';
import { type Command, type Expansions, isFile, matchesName, pathOf } from './command-files.ts';

const MAX_SEARCHED_FOLDERS = 500;
const SEARCHER = /^(?:[ef]?grep|rg)$/;
/** Spares most searches the parsing. */
const MAY_HIDE_NAMES = /^-\w*[hI]|^--no-filename/;
const FROM_WILDCARD = /[^/]*[*?].*/s;
const LIST = { type: 'string', multiple: true } as const;
const OPTIONS = {
  regexp: { ...LIST, short: 'e' },
  file: { ...LIST, short: 'f' },
  'after-context': { ...LIST, short: 'A' },
  'before-context': { ...LIST, short: 'B' },
  context: { ...LIST, short: 'C' },
  'max-count': { ...LIST, short: 'm' },
  include: LIST,
  exclude: LIST,
  'exclude-dir': LIST,
} satisfies ParseArgsOptionsConfig;

interface Search {
  places: string[];
  included: string[];
  excluded: string[];
  excludedFolders: string[];
}

function searchOf(words: string[]): Search | undefined {
  const start = /^(?:find|xargs)$/.test(words[0] ?? '') ? words.findIndex((word) => SEARCHER.test(word)) : 0;
  const program = words[start] ?? '';
  if (!SEARCHER.test(program) || !words.some((word) => MAY_HIDE_NAMES.test(word))) return undefined;
  const { values, positionals } = parseArgs({
    args: words.slice(start + 1),
    options: OPTIONS,
    strict: false,
  });
  const has = (option: RegExp): boolean => Object.keys(values).some((name) => option.test(name));
  const all = (name: keyof typeof OPTIONS): string[] => [values[name] ?? []].flat().map(String);
  const [unnamed, wide] =
    program === 'rg'
      ? [/^(?:I|no-filename)$/, /^(?:u$|unrestricted|no-ignore)/]
      : [/^(?:h|no-filename)$/, /^[rR]$|recursive/];
  if (!has(unnamed) || (start === 0 && !has(wide))) return undefined;
  const given = positionals.slice(has(/^(?:regexp|file)$/) ? 0 : 1);
  const ofFind = words.slice(
    1,
    words.findIndex((word) => /^[-(!\\]/.test(word)),
  );
  return {
    places: start === 0 ? given : words[0] === 'find' ? ofFind : [],
    included: all('include'),
    excluded: all('exclude'),
    excludedFolders: all('exclude-dir'),
  };
}

function matchesAny(name: string, globs: string[]): boolean {
  return globs.some((glob) => matchesName(name, glob));
}

function filesOf({ places, included, excluded, excludedFolders }: Search): string[] {
  return filesBelow(
    places,
    MAX_SEARCHED_FOLDERS,
    (name) =>
      !isFinderFile(name) &&
      (included.length === 0 || matchesAny(name, included)) &&
      !matchesAny(name, excluded),
    (folder) => places.includes(folder) || !matchesAny(basename(folder), excludedFolders),
  );
}

/** The files of each such search in a line. Searches of the same files give the same list. */
export function unnamedSearches(steps: Command['steps'], known: Expansions): string[][] {
  return steps.flatMap(({ step, folder }) => {
    const search = searchOf(step.bare);
    if (!search) return [];
    const named = search.places.map((place) =>
      pathOf(place.includes('$') ? '.' : place.replace(FROM_WILDCARD, '.'), folder),
    );
    const found = named.filter((place) => isFile(place) !== undefined);
    search.places = (found.length > 0 ? found : [pathOf('.', folder)]).filter(isAbsolute);
    const key = JSON.stringify(search);
    const files = known.get(key) ?? filesOf(search);
    known.set(key, files);
    return [files];
  });
}
