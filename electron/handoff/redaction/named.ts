// Values that are attached to a secret's name, in any syntax.
import { KOREAN_NAME, kindOfName, type NameKind } from './names.ts';
import { before, matchAt, type Span } from './spans.ts';
import { isLocation, isReference, looksChosen, looksLikeCode, looksLikeLabel, looksRandom } from './values.ts';
import { isGrammar, isOrdinaryWording, wordsIn } from './words.ts';

export interface Name {
  text: string;
  kind: NameKind;
  start: number;
  end: number;
}

export interface Value {
  text: string;
  span: Span;
  isQuoted: boolean;
}

/** A `setting` can only hold a literal. After a `sign` or a `verb` may come code or prose, and after a `gap` anything. */
type Link = 'setting' | 'sign' | 'verb' | 'gap';

interface Pairing {
  text: string;
  name: Name;
  value: Value;
  link: Link;
  /** What stands between the two. */
  joint: string;
}

const NAME = new RegExp(String.raw`(?<!\w)[A-Za-z_][\w.-]{0,80}(?<![.-])|${KOREAN_NAME}`, 'g');
const CLOSE = String.raw`(?:\\?["'\x60]|[\])*]){0,4}`;
const TYPE = String.raw`(?:\??: ?&?(?:'static )?[A-Za-z][\w.[\]|?]{0,30}| string|\[\d*\])`;
const LINKS: [Link, RegExp][] = (
  [
    // Kubernetes, XML settings and property lists give the name and the value a field each.
    ['setting', String.raw`${CLOSE},?[\s+-]{1,80}["']?(?:value|default|content)["']? ?[=:] ?`],
    ['setting', String.raw`(?:</key>\s{0,40}<string|(?<=(?:name|key)=["'][\w.:-]{1,80})["'])?>(?=[^<\n]{1,500}</)`],
    // Terraform's variables, Amazon's parameters, MySQL's accounts and schemas' defaults.
    ['verb', String.raw`(?:" \{[^{}]{0,200}?\bdefault {1,20}= | --value[ =]| FOR \S{1,80} = |(?:: \w{1,20})? = \w{1,20}\(default=)`],
    ['sign', String.raw`${CLOSE}${TYPE} ?= ?(?![=>])`],
    ['sign', String.raw`${CLOSE}(?: \([^()\n]{1,30}\))?[*_]{0,2}[ \t]{0,40}(?::=|=>|[?|]{0,2}=(?!=)|:(?!:)-?(?=\S)|:(?!:)|：)(?:[*_]{2}(?= ))?[ \t]{0,40}`],
    ['verb', String.raw`${CLOSE}[ \t]{1,40}(?:\||[-–—]|->|→|<-)[ \t]{1,40}`],
    // Comparisons, defaults, setters and pairs of arguments.
    ['verb', String.raw`${CLOSE} ?(?:[=!]==?|\?\?|\?:|\|\||or|\.(?:equals|unwrap_or|orElse|default)\() ?(?=["'])`],
    ['verb', String.raw`(?:(?<=(?:\b(?:set|with)\w{1,40}|\.password))\(|(?<=\(["'][\w.:#-]{1,80})["'], ?(?:default ?[=:] ?)?)(?=["'])`],
    ['verb', String.raw`${CLOSE}(?: (?:for|of|on|to|in)(?: [\w@.'’-]{1,40}){1,5}?)?(?:(?: here)?(?:['’]s| is| was| as(?= \S{1,40}$)| will be| should be| (?:is |was |has been )?(?:set|changed|reset) to| to)(?: now| still| just)?:?|:) `],
    ['verb', String.raw`(?:[은는이가을를]|\s?값은):? `],
    ['gap', String.raw`${CLOSE}(?:,|\()?[ \t]{0,40}`],
  ] as const
).map(([link, pattern]) => [link, new RegExp(pattern, 'y')]);

const QUOTED =
  /(?:[bru@]|\*\*)?(?:\\"((?:[^"\\\n]|\\[^"\n]){1,4000})|"{3}([^"\n]{1,4000})|"((?:\\.|[^"\\\n]){1,4000})|'([^'\n]{1,4000})|`([^`\n]{1,4000})|[“‘]([^”’\n]{1,400}))|\*\*([^*\s]{1,400})\*\*/dy;
/** Ends where the next field of a query or connection string begins, or a Korean particle does. */
const BARE = /(?:(?![&;,][\w .-]{1,30}=|<\/|(?<=[!-~])[가-힣]+(?:[\s.,]|$))(?:[^\s"'`\\]|\\[^n"'\s])){1,300}/y;
const REST_OF_WORD = /[^\s"'`]*/y;
const ENDS_LINE = /[ \t]{0,40}(?:$|[\r\n]|\\n|[#|]|(?<! )\})/y;
const ENDS_CLAUSE = /[.,;)]?(?:[ \t]{0,40}(?:$|[\r\n|(])|(?<=[.,;]) | (?:and|for|but|if|on|now|[-–—/]) )| ?(?:입니다|이?에요|예요|이?야|임|이고|이거|으?로 (?:바|해 ?줘|변경|설정|접속|로그인))/y;
const ENDS_MEMBER = /\)|[,;][ \t]{0,40}(?:$|[\r\n]|\w{1,40}=)/y;
const OPENS_FIELD = /(?:^[\s+-]*|[{,/] ?|\b(?:set|SET|config) (?:--\w+ )?|\b(?:with|using) (?:the )?|\benable |\b(?:login|user(?:name)?) \S+ (?:and |with )?)$/;
const VARIABLE = /^[a-z]+(?:[A-Z][a-z]+|_[a-z]+)$|^[A-Z_]+$/;
const NAMES_ANOTHER = /^[A-Z_]+_[A-Z_]+$|^[a-z_]+(?:\.\w+)*[([]|^(?:process|os|settings|config|self|this)\./;
/** Worded like a label, but nothing is called that. */
const MADE_UP = /^(?:(?:my|super|top|dev|test)[\w-]{0,20}(?:secret|pass)[\w-]*|change[_-]?(?:me|it)[\w-]*)$/i;
const PHRASE = /[A-Za-z]{2,20}(?: [a-z]{2,20}){2,23}(?=[ \t]{0,40}(?:$|[\r\n]))/y;

export function namesIn(text: string): Name[] {
  const names: Name[] = [];
  for (const { 0: name, index: start } of text.matchAll(NAME)) {
    const kind = kindOfName(name, () => /([A-Za-z]+) $/.exec(before(text, start, 16))?.[1] ?? '');
    if (kind) names.push({ text: name, kind, start, end: start + name.length });
  }
  return names;
}

/** Without the punctuation of the code or sentence around it. */
export function withoutPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && '.,;:)]}'.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

export function valueAt(text: string, at: number): Value | null {
  const quoted = matchAt(QUOTED, text, at)?.indices?.slice(1).find(Boolean);
  if (quoted) {
    const start = text.slice(quoted[0], Math.min(quoted[1], quoted[0] + 300));
    // In `"Password: " + value`, the quote closes a string.
    return /^ ?[+,)]|^ [.%]/.test(start) && !looksRandom(start) ? null : { text: start, span: quoted, isQuoted: true };
  }
  const word = withoutPunctuation(matchAt(BARE, text, at)?.[0] ?? '');
  return word ? { text: word, span: [at, at + word.length], isQuoted: false } : null;
}

/** A value is judged by its start, and hidden to its end. */
export function wholeSpan(text: string, { span: [start, end] }: Value): Span {
  return [start, end - start < 290 ? end : end + (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0)];
}

/** `DB_PASSWORD=x`, `--password x`, `;Password=x` and `ENV DB_PASSWORD x`. */
function isSetting(text: string, { text: name, start }: Name, joint: string): boolean {
  const lead = before(text, start, 24);
  if (joint === '=') return /^[A-Z\d_]+$|^D\w+\./.test(name) || /(?:\S[;&]|\?|--|--[\w-]+[= ]|-(?:e|var|d) ["']?|\w=[\w.-]+ |-o \w+=[\w.-]+,)$/.test(lead);
  return joint === ' ' && /(?:\s--?|\b(?:ENV|setx|setenv|set -g?x) )$/.test(lead) && !name.startsWith('no-');
}

function isSecretSetting({ name, value: { text: value }, joint }: Pairing): boolean {
  if (NAMES_ANOTHER.test(value) || /^\d{1,3}$/.test(value)) return false;
  if (name.kind === 'key' && !/token$/i.test(name.text)) return isMixed(value);
  // Help texts and prose also have words after an option.
  if (joint === ' ') return !/^-|^[A-Z_]+$/.test(value) && (/\d/.test(value) || !looksLikeLabel(value));
  return !isAnyKey(name) || !looksLikeLabel(value);
}

/** As `STRIPE_KEY`, which could as well be `THEME_KEY`. */
function isAnyKey({ text }: Name): boolean {
  return text.endsWith('_KEY') && !/SECRET|API|PRIVATE|ACCESS|SIGNING|ENCRYPTION|MASTER/.test(text);
}

/** Unlike `item1` or `user:42`, which are keys of the harmless kind. */
function isMixed(value: string): boolean {
  return looksChosen(value) && /[A-Z].*\d\d|\d[A-Za-z]+\d|[!@#$%^&*]/.test(value) && !/[:[{]/.test(value);
}

function isSecretQuote({ text, name, value, link, joint }: Pairing): boolean {
  if (link !== 'gap') return MADE_UP.test(value.text) || !looksLikeLabel(value.text);
  const isListed = joint.includes(',') || !joint.includes(' ') || (text.charAt(value.span[0] - 1) === '`' && !OPENS_FIELD.test(before(text, name.start, 60)));
  return name.kind === 'password' && !isListed && !looksLikeLabel(value.text);
}

/** Whether a bare word is a literal, where it could be a variable or the next word of a sentence. */
function isSecretWord(pairing: Pairing): boolean {
  const { text, name, value, link } = pairing;
  if (!/^[A-Za-z]+(?:[-_][A-Za-z]+)*$/.test(value.text) || VARIABLE.test(value.text)) return false;
  if (looksLikeLabel(value.text)) return false;
  const isFollowedBy = (pattern: RegExp): boolean => matchAt(pattern, text, value.span[1]) !== null;
  if (link === 'gap') {
    const isField = /[가-힣]/.test(name.text) || OPENS_FIELD.test(before(text, name.start, 60));
    return (name.kind === 'password' || value.text.split('-').length > 2) && isField && /^[ \t]+$/.test(pairing.joint) && (isFollowedBy(ENDS_LINE) || (value.text.length >= 8 && isFollowedBy(ENDS_CLAUSE)));
  }
  if (name.kind !== 'password') return isFollowedBy(ENDS_LINE) && (link === 'sign' || value.text.includes('-'));
  return isFollowedBy(ENDS_LINE) || (isFollowedBy(ENDS_CLAUSE) && (link === 'verb' || !isFollowedBy(ENDS_MEMBER)));
}

function isSecret(pairing: Pairing): boolean {
  const { name, value, link } = pairing;
  if (isReference(value.text)) return false;
  if (isLocation(value.text)) return /^\/[\w+/=]{20,}$/.test(value.text) && looksRandom(value.text);
  const isCode = !value.isQuoted && looksLikeCode(value.text);
  if (looksRandom(value.text) && (!isCode || /\d/.test(value.text))) return link !== 'gap' || name.kind === 'password';
  if (link === 'setting') return isSecretSetting(pairing);
  // Test runners print `PASS` before a name.
  if (isCode || name.text === 'PASS') return false;
  // “Pass” is more often a verb.
  if (/^pass$/i.test(name.text) && !/=|^["']/.test(pairing.joint) && !OPENS_FIELD.test(before(pairing.text, name.start, 60)))
    return isMixed(value.text);
  if (/^--[a-z]/.test(value.text)) return false;
  // Forms name their fields so.
  if (!value.isQuoted && /^password[12]$/.test(value.text) && /\d$/.test(name.text)) return false;
  if (/token$/i.test(name.text) && link === 'sign' && value.isQuoted && /^[a-z]{5,}$/.test(value.text)) return !looksLikeLabel(value.text);
  if (name.kind === 'key') return link !== 'gap' && (/token|auth|cred/i.test(name.text) && link === 'sign' ? looksChosen : isMixed)(value.text);
  if (isAnyKey(name)) return isMixed(value.text);
  if (looksChosen(value.text)) return link !== 'gap' || value.isQuoted || pairing.joint.trim() === '';
  if (/^\d{4,}$/.test(value.text)) return link !== 'gap' || (name.kind === 'password' && value.text.length >= 6);
  return value.text.length >= (value.isQuoted ? 3 : 4) && (value.isQuoted ? isSecretQuote(pairing) : isSecretWord(pairing));
}

function phraseAt(text: string, at: number): Span | null {
  const phrase = matchAt(PHRASE, text, at)?.[0];
  return phrase && !wordsIn(phrase).some(isGrammar) && !isOrdinaryWording(phrase) ? [at, at + phrase.length] : null;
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
