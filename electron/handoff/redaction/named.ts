// Values that are attached to a secret's name, in any syntax.
import type { Name } from './names.ts';
import { isSecret, type Link } from './pairing.ts';
import { before, matchAt, type Span } from './spans.ts';
import { valueAt, wholeSpan } from './value-at.ts';
import { isGrammar, isOrdinaryWording, wordsIn } from './words.ts';

const CLOSE = String.raw`(?:\\?["'\x60]|[\])*]){0,4}`;
const TYPE = String.raw`(?:\??: ?&?(?:'static )?[A-Za-z][\w.[\]|?]{0,30}| string|\[\d*\])`;
const LINKS: [Link, RegExp][] = (
  [
    // Kubernetes, XML settings and property lists give the name and the value a field each.
    ['setting', String.raw`${CLOSE},?[\s+-]{1,80}["']?(?:value|default|content)["']? ?[=:] ?`],
    [
      'setting',
      String.raw`(?:</key>\s{0,40}<string|(?<=(?:name|key)=["'][\w.:-]{1,80})["'])?>(?=[^<\n]{1,500}</)`,
    ],
    // Terraform's variables, Amazon's parameters, MySQL's accounts and schemas' defaults.
    [
      'verb',
      String.raw`(?:" \{[^{}]{0,200}?\bdefault {1,20}= | --value[ =]| FOR \S{1,80} = |(?:: \w{1,20})? = \w{1,20}\(default=)`,
    ],
    ['sign', String.raw`${CLOSE}${TYPE} ?= ?(?![=>])`],
    [
      'sign',
      String.raw`${CLOSE}(?: \([^()\n]{1,30}\))?[*_]{0,2}[ \t]{0,40}(?::=|=>|[?|]{0,2}=(?!=)|:(?!:)-?(?=\S)|:(?!:)|：)(?:[*_]{2}(?= ))?[ \t]{0,40}`,
    ],
    ['verb', String.raw`${CLOSE}[ \t]{1,40}(?:\||[-–—]|->|→|<-)[ \t]{1,40}`],
    // Comparisons, defaults, setters and pairs of arguments.
    [
      'verb',
      String.raw`${CLOSE} ?(?:[=!]==?|\?\?|\?:|\|\||or|\.(?:equals|unwrap_or|orElse|default)\() ?(?=["'])`,
    ],
    [
      'verb',
      String.raw`(?:(?<=(?:\b(?:set|with)\w{1,40}|\.password))\(|(?<=\(["'][\w.:#-]{1,80})["'], ?(?:default ?[=:] ?)?)(?=["'])`,
    ],
    [
      'verb',
      String.raw`${CLOSE}(?: (?:for|of|on|to|in)(?: [\w@.'’-]{1,40}){1,5}?)?(?:(?: here)?(?:['’]s| is| was| as(?= \S{1,40}$)| will be| should be| (?:is |was |has been )?(?:set|changed|reset) to| to)(?: now| still| just)?:?|:) `,
    ],
    ['verb', String.raw`(?:[은는이가을를]|\s?값은):? `],
    ['gap', String.raw`${CLOSE}(?:,|\()?[ \t]{0,40}`],
  ] as const
).map(([link, pattern]) => [link, new RegExp(pattern, 'y')]);

const PHRASE = /[A-Za-z]{2,20}(?: [a-z]{2,20}){2,23}(?=[ \t]{0,40}(?:$|[\r\n]))/y;

/** `DB_PASSWORD=x`, `--password x`, `;Password=x` and `ENV DB_PASSWORD x`. */
function isSetting(text: string, { text: name, start }: Name, joint: string): boolean {
  const lead = before(text, start, 24);
  if (joint === '=')
    return (
      /^[A-Z\d_]+$|^D\w+\./.test(name) ||
      /(?:\S[;&]|\?|--|--[\w-]+[= ]|-(?:e|var|d) ["']?|\w=[\w.-]+ |-o \w+=[\w.-]+,)$/.test(lead)
    );
  return joint === ' ' && /(?:\s--?|\b(?:ENV|setx|setenv|set -g?x) )$/.test(lead) && !name.startsWith('no-');
}

function phraseAt(text: string, at: number): Span | null {
  const phrase = matchAt(PHRASE, text, at)?.[0];
  return phrase && !wordsIn(phrase).some(isGrammar) && !isOrdinaryWording(phrase)
    ? [at, at + phrase.length]
    : null;
}

function secretOf(text: string, name: Name): Span | null {
  for (const [usual, pattern] of LINKS) {
    const joint = matchAt(pattern, text, name.end)?.[0];
    if (!joint) continue;
    const link = isSetting(text, name, joint) ? 'setting' : usual;
    const at = name.end + joint.length;
    const phrase = name.kind === 'password' && usual !== 'gap' && phraseAt(text, at);
    if (phrase) return phrase;
    const value = valueAt(text, at);
    if (value && isSecret({ text, name, value, link, joint })) return wholeSpan(text, value);
  }
  return null;
}

export function namedSecrets(text: string, names: Name[]): Span[] {
  const spans: Span[] = [];
  for (const name of names) {
    const span = name.start >= (spans.at(-1)?.[1] ?? 0) && secretOf(text, name);
    if (span) spans.push(span);
  }
  return spans;
}
