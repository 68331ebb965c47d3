// Whether what follows a secret's name is the secret, or code or prose about it.
import type { Name } from './names.ts';
import { before, matchAt } from './spans.ts';
import type { Value } from './value-at.ts';
import {
  isLocation,
  isReference,
  looksChosen,
  looksLikeCode,
  looksLikeLabel,
  looksRandom,
} from './values.ts';

/** A `setting` can only hold a literal. After a `sign` or a `verb` may come code or prose, and after a `gap` anything. */
export type Link = 'setting' | 'sign' | 'verb' | 'gap';

interface Pairing {
  text: string;
  name: Name;
  value: Value;
  link: Link;
  /** What stands between the two. */
  joint: string;
}

const ENDS_LINE = /[ \t]{0,40}(?:$|[\r\n]|\\n|[#|]|(?<! )\})/y;
const ENDS_CLAUSE =
  /[.,;)]?(?:[ \t]{0,40}(?:$|[\r\n|(])|(?<=[.,;]) | (?:and|for|but|if|unless|on|now|[-–—/]) )| ?(?:입니다|넣어|써|사용|이?에요|예요|이?야|임|이고|이거|으?로 (?:바|해 ?줘|변경|설정|접속|로그인))/y;
const ENDS_MEMBER = /\)|[,;][ \t]{0,40}(?:$|[\r\n]|\w{1,40}=)/y;
const OPENS_FIELD =
  /(?:^[\s+-]*|[{,] ?| \/ |\b(?:set|SET|config) (?:--\w+ )?|\b(?:with|using) (?:the )?|\benable |\b(?:login|user(?:name)?) \S+ (?:and |with )?)$/;
const VARIABLE = /^[a-z]+(?:[A-Z][a-z]+|_[a-z]+)$|^[A-Z_]+$/;
const NAMES_ANOTHER = /^[A-Z_]+_[A-Z_]+$|^[a-z_]+(?:\.\w+)*[([]|^(?:process|os|settings|config|self|this)\./;
/** Worded like a label, but nothing is called that. */
const MADE_UP = /^(?:(?:my|super|top|dev|test)[\w-]{0,20}(?:secret|pass)[\w-]*|change[_-]?(?:me|it)[\w-]*)$/i;

function isSecretSetting({ name, value: { text: value }, joint }: Pairing): boolean {
  if (NAMES_ANOTHER.test(value) || /^\d{1,3}$/.test(value)) return false;
  if (name.kind === 'key' && !/token$/i.test(name.text)) return isMixed(value);
  // Cloud tools take the name of a stored secret there.
  if (/^secret$/.test(name.text) && looksLikeLabel(value)) return false;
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
  const isListed =
    joint.includes(',') ||
    !joint.includes(' ') ||
    (text.charAt(value.span[0] - 1) === '`' && !OPENS_FIELD.test(before(text, name.start, 60)));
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
    return (
      (name.kind === 'password' || value.text.split('-').length > 2) &&
      isField &&
      /^[ \t]+$/.test(pairing.joint) &&
      (isFollowedBy(ENDS_LINE) || (value.text.length >= 8 && isFollowedBy(ENDS_CLAUSE)))
    );
  }
  if (name.kind !== 'password')
    return isFollowedBy(ENDS_LINE) && (link === 'sign' || value.text.includes('-'));
  return (
    isFollowedBy(ENDS_LINE) || (isFollowedBy(ENDS_CLAUSE) && (link === 'verb' || !isFollowedBy(ENDS_MEMBER)))
  );
}

export function isSecret(pairing: Pairing): boolean {
  const { name, value, link } = pairing;
  if (isReference(value.text)) return false;
  if (isLocation(value.text)) return /^\/[\w+/=]{20,}$/.test(value.text) && looksRandom(value.text);
  const isCode = !value.isQuoted && looksLikeCode(value.text);
  if (looksRandom(value.text) && (!isCode || /\d/.test(value.text)))
    return link !== 'gap' || name.kind === 'password';
  if (link === 'setting') return isSecretSetting(pairing);
  // Test runners print `PASS` before a name.
  if (isCode || name.text === 'PASS') return false;
  // “Pass” is more often a verb.
  if (
    /^pass$/i.test(name.text) &&
    !/=|^["']/.test(pairing.joint) &&
    !OPENS_FIELD.test(before(pairing.text, name.start, 60))
  )
    return isMixed(value.text);
  if (/^--[a-z]/.test(value.text)) return false;
  // Forms name their fields so.
  if (!value.isQuoted && /^password[12]$/.test(value.text) && /\d$/.test(name.text)) return false;
  if (/token$/i.test(name.text) && link === 'sign' && value.isQuoted && /^[a-z]{5,}$/.test(value.text))
    return !looksLikeLabel(value.text);
  if (name.kind === 'key')
    return (
      link !== 'gap' &&
      (/token|auth|cred/i.test(name.text) && link === 'sign' ? looksChosen : isMixed)(value.text)
    );
  if (isAnyKey(name)) return isMixed(value.text);
  if (looksChosen(value.text)) return link !== 'gap' || value.isQuoted || pairing.joint.trim() === '';
  if (/^\d{4,}$/.test(value.text))
    return link !== 'gap' || (name.kind === 'password' && value.text.length >= 6);
  return (
    value.text.length >= (value.isQuoted ? 3 : 4) &&
    (value.isQuoted ? isSecretQuote(pairing) : isSecretWord(pairing))
  );
}
