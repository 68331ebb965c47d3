// What a value looks like by itself.
import { isGrammar, isOrdinaryWording, wordsIn } from './words.ts';

/** The value is kept elsewhere, or is yet to be filled in. */
const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|\d|env:\w+)(?:$|[^\w!@#$%^&*])|\\?\$[({]|[#%]\{|\{\{|\{[\w.[\]'"()!:]*\}|<|%[\w(]\w*[%)]?s?$|\[(?:redacted|withheld|hidden|filtered|masked)|!(?:Ref|Sub|vault|secret)\b|ENC[[(]|(?:env|vault|arn|secret|file):)/;
const PLACEHOLDER =
  /^(?:[a-z]+[_-]){0,3}(?:x{3,}[x_-]*|\*{3,}\w{0,4}|\.{3}|…)$|^[a-z]{2,4}[_-]$|^(?:[a-z]+[_-])?(?:your|insert|replace|paste|enter)[a-z _-]*$|[_ -]here$|^[~^>=]{1,2}\d+\.\d|^\d+\.\d+\.\d+(?:-[\w.]+)?$|^(?:true|false|yes|no|null|none|nil|undefined|redacted|placeholder|n\/a)$/i;
/** In any script, or as a byte that is no UTF-8. */
const LETTER_OR_DIGIT = /[\p{L}\w\uFFFD]/u;
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|~?\.{0,2}\/[\w.@-]+(?:\/|$)|[A-Z]:\\|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$)|\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|cpp|php|sh|md|txt|json|ya?ml|toml|ini|conf|env|pem|key|crt|pub|p12|pfx|jks|html|css|sql|log|zip|gz|png|com|org|net|io)(?::\d+)*$/;
/** They have digits, and come up wherever passwords do. */
const TECHNICAL =
  /^(?:(?:sha|md|aes|rsa|[hrep]s|ed|x|base|utf|u?int|[uif]|float|argon|pbkdf|blake|oauth|pkcs|tlsv?|sslv?|ipv|https?|rfc|iso|cve|python|node|php|log|ec|s|k|auth|fido|wpa|win|arm|amd|sqlite|gpt|es|ts|v|p|e|i|a|h)[-_]?\d+[a-z]{0,6}\d{0,3}(?:[-_./]\w+)*|[\d.,:_/+-]+[a-z%]{0,10}(?:-[a-z]+)*|0x[\da-f]{1,8}|[\w.-]+[:@]v?[\d.]+\.\d+|[\w.-]+:\d+|\d{4}-\d\d-\d\d.*|[\w./-]+#\d{5,}|1password)$/i;
const TICKET = /^[A-Z]{1,10}-?\d{1,6}$/;
/** Letters that stand side by side in words. Half of all pairs do not. */
const USUAL_PAIR =
  /[aeiouy][^jqhaeiouy]|[^qxaeiouy][aeiouy]|a[iuy]|e[aeioyq]|i[aeo]|o[aeiouy]|u[aeiq]|y[eio]|qu|x[eipt]|[cgpstw]h|[bcdfgptw]r|[bcfgpst]l|[cflnprsh]t|[cdgklmnprtw]s|[lnr][cdgkvf]|ck|m[bp]|r[mn]|s[ckpw]|gn|tc|([cdfglmnprst])\1/;
/** Names without digits get more room, for their abbreviations. */
const MIN_ODD_SHARE = { withDigits: 0.27, letters: 0.36 };

export function isReference(value: string): boolean {
  return REFERENCE.test(value) || PLACEHOLDER.test(value) || !LETTER_OR_DIGIT.test(value);
}

export function isLocation(value: string): boolean {
  return LOCATION.test(value);
}

function isOddPair(run: string, at: number): boolean {
  const pair = run.slice(at, at + 2);
  if (/\d/.test(pair)) return /\D/.test(pair);
  if (/[a-z][A-Z]/.test(pair)) return !/^[a-z]{2}/.test(run.slice(at + 2, at + 4));
  return !USUAL_PAIR.test(pair.toLowerCase());
}

/** Made by a machine, in any alphabet, unlike `Uint8Array` or `gpt-4o-mini`. */
export function looksRandom(value: string, minChars = 12): boolean {
  if (value.length < minChars || !/^[\w+/=.~:|-]+$/.test(value)) return false;
  const runs = value.slice(0, 200).match(/[A-Za-z\d]+/g) ?? [];
  if (!runs.some((run) => run.length >= 7 && /\D/.test(run) && !/^\d+T\d+Z?$/.test(run))) return false;
  if (/^[\da-f-]{16,}$/i.test(value)) return /\d/.test(value);
  if (/^[A-Z\d]+(?:_[A-Z\d]+){3,}$/.test(value)) return false;
  let pairs = 0;
  let odd = 0;
  for (const run of runs) for (let at = 0; at < run.length - 1; at++, pairs++) if (isOddPair(run, at)) odd++;
  return odd / pairs >= (/\d/.test(value) ? MIN_ODD_SHARE.withDigits : MIN_ODD_SHARE.letters);
}

/** A member, a call, a subscript, a type or an operator. */
export function looksLikeCode(value: string): boolean {
  return /^[&*!@:]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#]|[!?]?[([{<])|^[([{/]|^[&*!:-]{1,2}[A-Za-z_-]+$|^[a-z]+[?!]?\|/.test(
    value,
  );
}

/** As people make passwords: words with digits or signs in them. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || !/\p{L}/u.test(value)) return false;
  if (
    isReference(value) ||
    isLocation(value) ||
    TECHNICAL.test(value) ||
    (TICKET.test(value) && value.includes('-'))
  )
    return false;
  if (/^[\w.-]+\/[\w./-]*$|^[\w-]+=|\$\{|^[@#][a-z/-]+$|^\\|^_|^\d\*\(/.test(value)) return false;
  return (
    /\d|[\p{L}][!@#$%^&*+~]+\p{L}|\p{L}(?:[#$%^&@]|[!?]{2})$/u.test(value) ||
    (/^\p{L}+!$/u.test(value) && !isOrdinaryWording(value))
  );
}

/** A label, a message or another setting's name, as forms and translations have under `password`. */
export function looksLikeLabel(value: string): boolean {
  if (
    /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) ||
    /^[^!-~]+$|[^\0-~] |: ?$|^\p{Lu}\p{Ll}+(?: \p{Ll}{1,3} \p{Ll}+)$|^(?:Contraseña|Passwort|Senha|Wachtwoord|Hasło)$/u.test(
      value,
    )
  )
    return true;
  const words = wordsIn(value);
  if (value.includes(' ')) return words.some(isGrammar) || isOrdinaryWording(value);
  return !/\d/.test(value) && isOrdinaryWording(value);
}
