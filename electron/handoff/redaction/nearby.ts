// Values that look secret by themselves, with a word close by that says so. This needs no grammar, so it serves any language.
import { kindOfName, type Name } from './names.ts';
import { before, type Span } from './spans.ts';
import { withoutPunctuation } from './value-at.ts';
import { isLocation, looksChosen, looksLikeCode, looksLikeLabel, looksRandom } from './values.ts';
import { isOrdinaryWording } from './words.ts';

const REACH = { after: 120, before: 60 };
const PASSWORD_REACH = { after: 70, before: 30 };
const TOKEN = /[\w+/-](?:[\w+/~-]|\.(?=[\w-])){15,}={0,2}/g;
const WORD = /(?:(?![가-힣])[^\s"'`“”‘’(),;<>[\]{}|=\\]){6,}/g;
/** Acts that take a password or a key without naming it. */
const SIGNING_IN =
  /\b(?<!last )(?:log(?:ged)?[ -]?(?:in|on)|sign(?:ed)?[ _-]?in|authenticate|unlock|wi-?fi|ssid|create_?(?:super)?user|cred(?:ential)?s|\w{0,20}(?:Auth|Credentials?|Login|Client|Connection|_connect|_bind(?:_s)?)(?= ?\()|(?:auth ?=|auth|connect|bind|hashpw|hash(?:Sync)?|compare|sign|jwt\.\w{1,9}|createHmac|hmac\.new|encrypt|decrypt|PDO|mysqli|new (?:Stripe|OpenAI|Resend))(?= ?\())(?![a-z])|로그인|계정/gi;
/** What else is random, by the word that introduces it. */
const INTRODUCES_ID =
  /(?:(?:\b|_)(?:ids?|uuid|guid|commits?|sha\d*|md5|hash|digest|checksum|integrity|etag|fingerprint|thumbprint|rev|revision|tree|parent|blob|h1|ref|request|trace|span|session|job|run|task|build|container|image|pod|user|account|order|message|version|branch|nonce|cursor|kid|jti|sub|merged?|revert(?:ed|s)?|cherry-pick|show|checkout|in|at|since|pub(?:lic)?[ _-]?key|site_?key|ssh-\w+|recv-keys?|커밋)|[a-z]I[dD]s?|Hash|Sha|base64,)(?:["'`*:=#( ]|\bis\b){0,8}$/i;
const ID =
  /^(?:sha\d+-|(?:toolu|srvtoolu|call|msg|req|resp|rs|fc|chatcmpl|run|thread|asst|file|cus|sub|price|prod|pi|ch|evt|in|acct|ses|prt|org|user|pk|dpl|prj)[_-]|[A-Z]{1,5}_kw|AAAA|iVBOR|0x[\da-fA-F]{40}$)/;
const PATH =
  /(?:^|\/)(?:[a-z.-]{5,}|src|lib|tmp|var|usr|api|app|refs|home|docs|test|dist|Users)\/|^[a-z_]+\.[A-Za-z_.]+$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A ULID or a cuid. */
const SORTABLE_ID = /(?:^|[_-])(?:0[\dA-Z]{25}|c[\da-z]{24})$/;
const MAX_TABLE_ROWS = 200;

type IsCued = (start: number, end: number) => boolean;

/** Asks, for places in rising order, whether a cue is in reach on the same line, or ends the line above. */
function reachOf(text: string, findCues: () => Span[], reach: typeof REACH): IsCued {
  let cues: Span[] | undefined;
  let next = 0;
  return (start, end) => {
    // Few texts have a value to ask about.
    cues ??= findCues();
    while ((cues[next]?.[1] ?? Infinity) <= start) next++;
    const from = cues[next - 1]?.[1] ?? -Infinity;
    const to = cues[next]?.[0] ?? Infinity;
    if (
      start - from <= reach.after &&
      /^[^\n]*(?:(?:[:=(|>\\-]|is|^)\s*\n[\s+>-]*(?:```\w*\s*)?["'`]?)?$/.test(text.slice(from, start))
    )
      return true;
    return (
      to >= end &&
      to - end <= reach.before &&
      /^["'`]?[),; ]{0,4}?(?: (?:as|is|for|[|←–—-]|<-|#|\/\/) | \(| ?[가-힣])[^\n]*$/.test(
        text.slice(end, to),
      )
    );
  };
}

/** Hashes and most ids are hexadecimal. Any other long run of random characters is a key, unless something says otherwise. */
function needsNoCue(token: string, lead: string): boolean {
  if (token.length < 20 || token.length > 120 || SORTABLE_ID.test(token) || /(?:[?&][\w-]+=|\w:)$/.test(lead))
    return false;
  if (
    /^[a-z]+-[a-z]+-[a-z]{3}|\./.test(token) ||
    (/^[A-Z]?[a-z]{3}/.test(token) && !/\d.*\d/.test(token)) ||
    !/\d/.test(token)
  )
    return false;
  return (token.match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => /[g-z].*[g-z]/i.test(run) && looksRandom(run));
}

/** One that a variable or an option takes whole. Hashes and ids are passed so too, but have forms of their own. */
function isArgument(token: string, lead: string): boolean {
  if (token.length < 20) return false;
  if (/\s-[kpt] ["']?$|\b(?:login|auth|token) $/.test(lead)) return true;
  const variable = /\b([A-Z][A-Z\d_]+)=["']?$/.exec(lead)?.[1];
  if (variable)
    return (
      !UUID.test(token) &&
      !/^[\da-f]{40}$/.test(token) &&
      !/ID|SHA|HASH|SUM|DIGEST|REV|REF|TAG|COMMIT|^BASE$|HEAD|PUB|DIR|PATH/.test(variable)
    );
  return /secret|token|api.?key|passw/i.test(lead) && !UUID.test(token);
}

function randomSecrets(text: string, isCued: IsCued): Span[] {
  const spans: Span[] = [];
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const end = start + token.length;
    const lead = before(text, start, 40);
    const isPart = /[@.\\]$/.test(lead) || (lead.endsWith(':') && token.startsWith('//'));
    if (isPart || ID.test(token) || PATH.test(token) || !looksRandom(token)) continue;
    if (
      (INTRODUCES_ID.test(lead) && !/secret.?id\W*$/i.test(lead)) ||
      (isLocation(token) && token.includes('.'))
    )
      continue;
    // `git log` puts a hash before a subject, which may be about tokens.
    const isHash =
      /^[\da-f]{40}$|^[\da-f]{64}$/.test(token) &&
      (/\bgit (?!config)/.test(lead) ||
        (lead.trim() === '' && /^[ \t]+(?!is )\S/.test(text.slice(end, end + 5))));
    if (!isHash && (isCued(start, end) || isArgument(token, lead) || needsNoCue(token, lead)))
      spans.push([start, end]);
  }
  return spans;
}

/** Three words or more, none of them from our trade. */
function isPassphrase(word: string): boolean {
  return /^[a-z]{4,}(?:-[a-z]{4,}){2,}$/.test(word) && !word.split('-').some(isOrdinaryWording);
}

/** Stricter than after a name: a word with one digit, such as `user1`, is more often a name itself. */
function standsOutAsPassword(word: string): boolean {
  if (isPassphrase(word)) return true;
  if (
    !looksChosen(word) ||
    looksLikeCode(word) ||
    /^[\da-f-]+$|^[A-Z\d_-]+$|^-|^#\d|[:/]|^t?\d+[hms]\d/.test(word)
  )
    return false;
  if (
    /^(?:user|password(?=[12]$)|test|step|line|item|node|host|server|page|issue|phase|option|field|db|pr)[_#-]?\d{1,4}$/i.test(
      word,
    )
  )
    return false;
  return (
    /[!@#$%^&*]/.test(word) || !/^[a-z\d]+(?:[_-][a-z\d]+)+$|\./.test(word) || /^[a-z-]+-\d{2,4}$/.test(word)
  );
}

/** Nothing but a password is written as `Tiger2024!` or `P@ssw0rd`. */
function canOnlyBePassword(word: string): boolean {
  if (word.length < 8 || !/^[A-Z].*[a-z]{2}/.test(word) || !/\d/.test(word)) return false;
  return /^[^!]+\d!+$|^[A-Za-z]+!\d+$|^[A-Za-z]+@\d{3,}$|^[A-Z][a-z]+[#@!$][A-Z][a-z]+\d+$|^[A-Z][a-z]*(?:[0134][a-z0134]+[@$]|[@$][a-z]+[0134])[a-z]/.test(
    word,
  );
}

function chosenSecrets(text: string, isCued: IsCued): Span[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: found, index }): Span[] => {
    if (!/[\d!@#$%^&*-]/.test(found)) return [];
    const marks = /^\*\*.+\*\*\W?$/.test(found.slice(0, 80)) ? 2 : 0;
    const word = withoutPunctuation(found.replace(/\?$/, '')).slice(marks, marks ? -marks : undefined);
    // `admin:secret` and `admin/secret`.
    const start = index + marks + (/^\/?[\w.@-]{1,40}[:/](?!\/)/.exec(word)?.[0].length ?? 0);
    const end = index + marks + word.length;
    if (word.length > 64 || !standsOutAsPassword(text.slice(start, end))) return [];
    const isNamed =
      /^[(=]/.test(text.charAt(end)) ||
      (/\b(?:user(?:name)?|login|(?<!password )as|for|host|id|name)["']?[ :=]{1,3}["'`]?$|\w\[["']$|아이디[는:]? $/i.test(
        before(text, start, 14),
      ) &&
        !/^[A-Z].*\d|[!#$%^&*]/.test(word));
    return !isNamed && (isCued(index, index + found.length) || canOnlyBePassword(text.slice(start, end)))
      ? [[start, end]]
      : [];
  });
}

/** The cells under a secret's name, in Markdown, CSV or what a database prints. */
function tableSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let table: { separator: string; secret: boolean[]; rows: number } | null = null;
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const cells: string[] = table ? line.split(table.separator) : [];
    if (table && cells.length === table.secret.length && table.rows++ < MAX_TABLE_ROWS) {
      let at = index;
      for (const [column, cell] of cells.entries()) {
        const value = /[^\s"'`]{1,300}/.exec(cell);
        if (
          table.secret[column] &&
          value &&
          !/\S\s+\S/.test(cell.slice(0, 300)) &&
          (looksRandom(value[0]) ||
            standsOutAsPassword(value[0]) ||
            (/^[a-z-]{8,}$/.test(value[0]) && !looksLikeLabel(value[0])))
        )
          spans.push([at + value.index, at + value.index + value[0].length]);
        at += cell.length + 1;
      }
    } else if (!/^[-+| ]+$/.test(line)) {
      const separator = line.length < 300 && !/[(=;:]|^\s*\d|--/.test(line) && /[|\t,]/.exec(line)?.[0];
      const secret = separator
        ? line
            .split(separator)
            .map((cell) => (kindOfName(cell.trim().replaceAll(' ', '_')) ?? 'key') !== 'key')
        : [];
      table = separator && secret.includes(true) ? { separator, secret, rows: 0 } : null;
    }
  }
  return spans;
}

export function nearbySecrets(text: string, names: Name[]): Span[] {
  let acts: Span[] | undefined;
  const cuesOf = (some: Name[]): Span[] => {
    acts ??= Array.from(text.matchAll(SIGNING_IN), ({ 0: act, index }): Span => [index, index + act.length]);
    return [...some.map(({ start, end }): Span => [start, end]), ...acts].sort(([a], [b]) => a - b);
  };
  const ofPasswords = names.filter(({ kind, text: name }) => kind === 'password' && !/^pass$/i.test(name));
  return [
    ...randomSecrets(
      text,
      reachOf(text, () => cuesOf(names), REACH),
    ),
    ...chosenSecrets(
      text,
      reachOf(text, () => cuesOf(ofPasswords), PASSWORD_REACH),
    ),
    ...(names.length > 0 ? tableSecrets(text) : []),
  ];
}
