// What a name says of its value. Its last noun decides: `reset_token` is a secret, and `token_url` is not.
import { before } from './spans.ts';
import { wordsIn } from './words.ts';

/** A `password` may be any word. A `secret` is issued, or made up. A `key` may as well be a map's or a parser's. */
export type NameKind = 'password' | 'secret' | 'key';

export interface Name {
  text: string;
  kind: NameKind;
  start: number;
  end: number;
}

/** Most names fail this, which is quick. */
const MAY_NAME =
  /pas|pw|psk|pin|secret|token|key|auth|cred|salt|pepper|sess|sid|sig|cookie|pat|dsn|jwt|bearer|code|seed|mnemonic|licen|otp|hmac|webhook/i;
/** They say which one, or in what form. */
const SUFFIX =
  /^(?:base|value|val|str|string|text|plain|plaintext|raw|hex|b|v|prod|production|live|test|dev|staging|local|old|new|default|confirm|confirmation|primary|secondary|again|[a-z])$/;
const PASSWORD =
  /(?:pass(?:word|wd|wort|phrase|code)|pswd|pwd|psk)s?$|pw$|^mnemonic$|^(?:master|redis|basic)auth$|(?<!by|com|sur|tres|over|under|encom|multi|sub|render)pass$/;
const OTHER_PASS =
  /^(?:first|second|third|last|next|single|one|two|render|compute|shadow|compiler|should|must|did|will|tests?|all|is|num|proxy|fastcgi|uwsgi|low|high|band)$/;
const SECRET =
  /secrets?$|(?:api|access|secret|private|auth|master|license|app)keys?$|.token$|^(?:pepper|bearer)$/;
const SECRET_OWNER =
  /^(?:api|access|secret|private|priv|auth|signing|encryption|encrypt|crypto|master|licen[cs]e|account|app|client|consumer|subscription|deploy|service|shared|preshared|hmac|jwt|aes|admin|refresh|bearer|bot|oauth|session|personal|root|recovery|unseal|activation|product)$/;
const HARMLESS_OWNER =
  /^(?:public|pub|publishable|site|host|primary|foreign|unique|sort|partition|cache|storage|idempotency|row|object|map|lookup|index|group|query|translation|message|react|hot|short|meta|page|next|prev|continuation|cancellation|cancel|max|min|num|eos|bos|pad|unk|sep|cls|mask|stop|design|color|dedupe|routing|lock|issue|project|repo|rule|metric|field|column|sync)$/;
const KEY =
  /^(?:keys?|tokens?|auth|authorization|credentials?|creds?|salt|sessionid|phpsessid|jsessionid|sid|signature|cookie|pat|dsn|jwt|licen[cs]e|webhook|otp|totp|hmac)$/;

const KOREAN_NAME =
  '비밀 ?번호|비번|패스 ?워드|암호(?!화)|시크릿|토큰|(?:인증|비밀|접근|액세스|개인|보안)키|(?<![가-힣])키(?![보워])';
const NAME = new RegExp(String.raw`(?<!\w)[A-Za-z_][\w.-]{0,80}(?<![.-])|${KOREAN_NAME}`, 'g');

function kindOfWords(last: string, owner: string): NameKind | null {
  if (last === 'pass' && OTHER_PASS.test(owner)) return null;
  if (
    PASSWORD.test(last) ||
    `${owner} ${last}`.match(
      /^(?:(?:pass|seed|recovery) (?:word|phrase|code)|(?:admin|card|sim|device|unlock|user) pin)$/,
    )
  )
    return 'password';
  if (SECRET.test(last) || (last === 'credential' && owner === 'bind')) return 'secret';
  if (last === 'tokens' && !SECRET_OWNER.test(owner)) return null;
  if (last === 'key' || last === 'token') {
    if (HARMLESS_OWNER.test(owner)) return null;
    if (SECRET_OWNER.test(owner)) return 'secret';
  }
  return KEY.test(last) ||
    /^(?:(?:auth|authorization|access|backup) code|(?:otp|totp|mfa) seed|key data)$/.test(`${owner} ${last}`)
    ? 'key'
    : null;
}

/** `earlier` gives the word before it, for a name in prose such as “API key”. */
export function kindOfName(name: string, earlier: () => string = () => ''): NameKind | null {
  if (/[가-힣]/.test(name)) return /번|패스|암호/.test(name) ? 'password' : 'key';
  if (!MAY_NAME.test(name) || /^(?:OLD)?PWD$/.test(name)) return null;
  const words = wordsIn(name);
  while (words.length > 1 && SUFFIX.test(words.at(-1) ?? '')) words.pop();
  const last = words.at(-1) ?? '';
  const kind = kindOfWords(last, words.at(-2) ?? earlier().toLowerCase());
  // `STRIPE_KEY`, `GITHUB_TOKEN` and the like are how the environment names secrets.
  if (kind === 'key' && /^[A-Z\d_]+_(?:KEY|TOKEN|PAT|SALT|AUTH)$/.test(name.replace(/.*\./, '')))
    return 'secret';
  if (kind !== null) return kind;
  // `PASSWORD_ADMIN` names a password and `PASSWORD_RULE` does not: the value has to tell.
  const isQualified = /(?:password|secret|token|(?:api|secret|private)_?key)_[a-z\d_]+$/i.test(name);
  return isQualified && !/(?:id|name|hash|sha\d*|ur[li]|path|file|arn|type|version|at)$/i.test(name)
    ? 'key'
    : null;
}

export function namesIn(text: string): Name[] {
  const names: Name[] = [];
  for (const { 0: name, index: start } of text.matchAll(NAME)) {
    const kind = kindOfName(name, () => /([A-Za-z]+) $/.exec(before(text, start, 16))?.[1] ?? '');
    if (kind) names.push({ text: name, kind, start, end: start + name.length });
  }
  return names;
}
