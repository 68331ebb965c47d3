// Answers a query from the index: looks its terms up, ranks the sessions and cuts a snippet for each.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SearchHit, SearchOptions } from '../../api/model/catalog.ts';
import { finderOf, type Mark } from '../../api/model/marks.ts';
import { kindOf, SLOTS, type TextKind } from '../blocks/blocks.ts';
import type { SessionIndex } from '../index/session-index.ts';
import { familyOf, type SessionNode } from '../index/session-tree.ts';
import { excerptOf } from './excerpt.ts';
import { literalMarks, parseQuery, termOf, type Typed } from './query.ts';
import { type MatchedPassage, rank } from './ranking.ts';
import { passagesIn, type Scope } from './scope.ts';
import { plain } from '../blocks/words.ts';

const LOOSE_STRENGTH = 0.4;
const SOURCES_PER_SCAN = 100;

export type Match = Pick<SearchHit, 'snippet' | 'matches' | 'rowId' | 'subagentId'>;

interface Passage extends MatchedPassage {
  holder: SessionNode;
  /** A block's id, or the text of a title that is not in the index. */
  at: number | string;
}

interface Lookup {
  marks: Mark[];
  /** By block id. Null when the index has no such words, so that only the text itself can tell. */
  strengths: Map<number, number> | null;
}

function lookUp(index: SessionIndex, typed: Typed): Lookup {
  const found = index.read((store) => {
    const term = termOf(typed, (beginning) => store.wordsBeginning(beginning));
    if (!term) return undefined;
    const strengths = new Map<number, number>();
    if (term.loose) for (const id of store.matching(term.loose)) strengths.set(id, LOOSE_STRENGTH);
    for (const id of store.matching(term.whole)) strengths.set(id, 1);
    return { marks: term.marks, strengths };
  });
  return found?.strengths.size
    ? found
    : { marks: [...(found?.marks ?? []), ...literalMarks(typed)], strengths: null };
}

async function scan(index: SessionIndex, text: string): Promise<Map<number, number>> {
  const strengths = new Map<number, number>();
  const last = index.read((store) => store.lastSource()) ?? 0;
  for (let first = 0; first <= last; first += SOURCES_PER_SCAN) {
    for (const id of index.read((store) => store.containing(text, first, SOURCES_PER_SCAN)) ?? [])
      strengths.set(id, 1);
    await nextTurn();
  }
  return strengths;
}

export function marksOf(index: SessionIndex, query: string): Mark[][] {
  return parseQuery(query).map((typed) => lookUp(index, typed).marks);
}

/** For each source's key, its blocks that match and how strongly they match each term. */
function bySource(index: SessionIndex, terms: Map<number, number>[]): Map<string, Map<number, number[]>> {
  const sources = new Map<number, Map<number, number[]>>();
  terms.forEach((matches, term) =>
    matches.forEach((strength, id) => {
      const source = Math.floor(id / SLOTS);
      const blocks = sources.get(source) ?? new Map<number, number[]>();
      const strengths = blocks.get(id) ?? terms.map(() => 0);
      strengths[term] = strength;
      sources.set(source, blocks.set(id, strengths));
    }),
  );
  const keys = index.read((store) => store.keysOf([...sources.keys()])) ?? [];
  return new Map(keys.map(([source, key]) => [key, sources.get(source) ?? new Map<number, number[]>()]));
}

/** The best first. A subagent's words count for its session. */
export async function searchAmong(
  scope: Scope,
  index: SessionIndex,
  query: string,
  { limit, titles = {} }: SearchOptions,
): Promise<[SessionNode, Match][]> {
  const typed = parseQuery(query);
  const marks: Mark[][] = [];
  const strengths: Map<number, number>[] = [];
  for (const one of typed) {
    const found = lookUp(index, one);
    marks.push(found.marks);
    strengths.push(found.strengths ?? (await scan(index, one.text)));
  }
  const find = finderOf(marks);
  const blocks = bySource(index, strengths);

  const candidates = scope.among(Object.keys(titles), [...blocks.keys()]).flatMap((node) => {
    const passages: Passage[] = [];
    for (const holder of familyOf(node)) {
      for (const [at, strengths] of blocks.get(holder.key) ?? [])
        passages.push({ kind: kindOf(at) as TextKind, inSubagent: holder !== node, strengths, holder, at });
    }
    const given = titles[node.facts.id];
    const inTitle = given === undefined || given === node.facts.title ? [] : find(plain(given));
    if (given !== undefined && inTitle.length > 0) {
      const strengths = typed.map((_, at) => Number(inTitle.some(({ term }) => term === at)));
      passages.push({ kind: 'title', inSubagent: false, strengths, holder: node, at: plain(given) });
    }
    return passages.length > 0 ? { node, length: passagesIn(node), passages } : [];
  });

  const ranked = rank(
    candidates,
    typed.map(({ quoted }) => quoted),
    scope.size,
  );
  const shown = ranked.slice(0, limit);
  const ids = shown.flatMap(([, { at }]) => (typeof at === 'string' ? [] : at));
  const matchIn = (passage: string, rowIds: string = '[]'): Omit<Match, 'subagentId'> => {
    const { snippet, matches, row } = excerptOf(passage, find);
    return { snippet, matches, rowId: (JSON.parse(rowIds) as string[])[row] ?? null };
  };
  const stored = index.read(
    (store) => new Map(Array.from(store.blocks(ids), ([id, text, rowIds]) => [id, matchIn(text, rowIds)])),
  );
  return shown.map(([{ node }, { holder, at }]) => {
    const match = typeof at === 'string' ? matchIn(at) : (stored?.get(at) ?? matchIn(''));
    return [node, { ...match, subagentId: holder === node ? null : holder.facts.id }];
  });
}
