// Short names that tell Pickles apart. A name that the person gave is never rewritten.

const PREAMBLE =
  /^(?:(?:hey|hi|hello|ok|okay|so|now|please|pls|kindly|let['’]?s|help me(?: to)?|go ahead and|(?:can|could|would|will) you|i(?: want| need| would like|['’]d like)(?: you)? to|we need to|your task is to)[\s,!:]+)+/i;
const COURTESY = /[\s,]+(?:please|thanks|thank you)[.!?]*$/i;
const LINK = /\bhttps?:\/\/\S*\/([^\s/]+\/[^\s/]+)\/?(?=\s|$)/g;
const LONG_PATH = /(?<=^|[\s(`'"])[@~]?(?:[\w.-]*\/){3,}([\w.-]+)\/?(?![\w./…-])/g;

/** A title that was made from a request, without the words and path prefixes that every request has. */
export function shortTitle(title: string): string {
  const request = title.replace(PREAMBLE, '').replace(COURTESY, '');
  if (!/\s/.test(request)) return title;
  const short = request.replace(LINK, '$1').replace(LONG_PATH, '$1');
  return title.startsWith(request)
    ? short
    : short.replace(/^\p{Ll}+\s/u, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** Long enough to say something, and up to the last mark that ends a clause. */
const WHOLE_CLAUSES = /^.{20,}(?=[.,;:!?] |[。，；！？])/u;

/** A title that was cut short ends with its last whole clause, or else its last whole word. */
export function commitSubject(title: string): string {
  if (!title.endsWith('…')) return title;
  const start = title.slice(0, -1);
  return WHOLE_CLAUSES.exec(start)?.[0] ?? start.replace(/\s+\S{0,20}$/, '');
}

/** What fits under a tile, in narrow letters. */
const LABEL_WIDTH = 8;
const words = (list: string): Set<string> => new Set(list.split(' '));
const FILLER = words(
  "a about after again all an and any anything are as at be been before but by can could did do does doesn't don't each for from has have how i if in into is it it's its just me my no not of on only or our out should so some that the their them then there these this to up us was we were what when where which who why will with would you your",
);
/** What is done says less than what it is done to. */
const COMMON = words(
  'add address analyze build bump change changes check clean create current debug delete explain file find fix following get implement improve investigate last latest look make move new plan read refactor remove rename review run see set show start take try understand update upgrade use want work write',
);

const WIDE = /[\p{Script=Hangul}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
const widthOf = (text: string): number =>
  Array.from(text).reduce((sum, letter) => sum + (WIDE.test(letter) ? 2 : 1), 0);

/** As much as can be read under a tile. */
function visible(text: string, width: number = LABEL_WIDTH): string {
  const letters = Array.from(text).slice(0, width);
  while (widthOf(letters.join('')) > width) letters.pop();
  return letters.join('');
}

const lookOf = (label: string): string => visible(label).toLowerCase();

/** What could stand for the title, the most telling first. A weak one is a verb or its participle. */
function labelsFor(title: string): { label: string; weak: boolean }[] {
  const all = title.match(/#?[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|['’.](?=[\p{L}\p{N}]))*/gu) ?? [];
  const isFiller = (word: string = ''): boolean => FILLER.has(word.toLowerCase());
  const labels = all.flatMap((word, index) => {
    if (isFiller(word)) return [];
    const pair = all.slice(Math.max(0, index - 1), index + 1).join(' ');
    const isNamedNumber = /^#?\d/.test(word) && !isFiller(all[index - 1]) && widthOf(pair) <= LABEL_WIDTH;
    const isOrder = index === 0 && all.length > 2 && /^[A-Z][a-z]+$/.test(word);
    const weak = isOrder || COMMON.has(word.toLowerCase()) || /^[a-z]{3,}ed$/.test(word);
    return { label: isNamedNumber ? pair : word, weak };
  });
  const rankOf = (label: string): number => (/\d\d/.test(label) ? 0 : widthOf(label) < 3 ? 2 : 1);
  return labels.sort((a, b) => rankOf(a.label) - rankOf(b.label));
}

/**
 * A label for each title: itself if it fits, else its most telling word that the fewest others have. No two look
 * alike. The one that it had `before` stays, unless other titles have gained that word and it has a better one.
 */
export function tileLabels(
  titles: readonly string[],
  before: readonly (string | undefined)[] = [],
): string[] {
  const distinct = [...new Set(titles)].map((title) => ({ title, labels: labelsFor(title) }));
  const uses = Map.groupBy(
    distinct.flatMap(({ labels }) => [...new Set(labels.map(({ label }) => lookOf(label)))]),
    (look) => look,
  );
  const usesOf = (label: string): number => uses.get(lookOf(label))?.length ?? 0;
  // A weak word of its own still does better than one that another title has.
  const sharing = ({ label, weak }: { label: string; weak: boolean }): number =>
    usesOf(label) + (weak ? 0.5 : 0);
  const best = new Map(
    distinct.map(({ title, labels }) => [
      title,
      widthOf(title) <= LABEL_WIDTH
        ? title
        : (labels.toSorted((a, b) => sharing(a) - sharing(b))[0]?.label ?? title),
    ]),
  );
  const kept = titles.map((title, index) => {
    const label = before[index];
    return label && usesOf(label) <= Math.max(1, usesOf(best.get(title) ?? title)) ? label : undefined;
  });
  const taken = new Set(kept.flatMap((label) => (label ? lookOf(label) : [])));
  return titles.map((title, index) => {
    if (kept[index]) return kept[index];
    const wanted = best.get(title) ?? title;
    let label = wanted;
    for (let copy = 2; taken.has(lookOf(label)); copy++)
      label = `${visible(wanted, LABEL_WIDTH - ` ${copy}`.length)} ${copy}`;
    taken.add(lookOf(label));
    return label;
  });
}

/** What is left of a long heading, which is bold, beside its ellipsis. */
const CUT_HEADING_WIDTH = 5;

/** Each name as it is, unless it would be cut to look like another. */
export function headingLabels(names: readonly string[]): string[] {
  const startOf = (name: string): string => visible(name, CUT_HEADING_WIDTH).toLowerCase();
  const labels = tileLabels(names);
  return names.map((name, index) => {
    const hasTwin = names.some((other) => other !== name && startOf(other) === startOf(name));
    return hasTwin ? (labels[index] ?? name) : name;
  });
}
