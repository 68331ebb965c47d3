// The values in private files that can be recognised on their own, wherever they turn up without their name.
import { type Setting, settingsIn } from './env-settings.ts';
import { kindOfName } from './names.ts';
import { shapedSecrets } from './secret-shapes.ts';
import { isTemplate, type TextFile } from './settings-files.ts';
import { isReference, looksChosen, looksRandom } from './values.ts';
import { isOrdinaryWording } from './words.ts';

export const ENV_FILE = /(?:[\\/]\.env(?:rc)?(?:[._-][^\\/]*)?|\.env|\.flaskenv|\.dev\.vars(?:\.\w+)?)$/i;
const MAX_VALUE_CHARS = 2_000;
const MIN_SECRET_CHARS = 4;
const MIN_SETTING_CHARS = 6;
/** These tell nothing, and the brief needs them: numbers, versions, this machine, paths, regions, zones and models. */
const EVERYDAY =
  /^(?:v?[\d.]{1,7}[a-z]{0,3}|(?:[a-z+]+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal)(?::\d+)?(?:\/[a-z\d/_-]{0,20})?|(?:file:|sqlite:\/*)?(?:~|\.{1,2})?\/[a-z._/-]*|[a-z]{2}-[a-z]+-\d|[A-Z][a-z]+\/[A-Z][A-Za-z_]+|[a-z]{2}[_-][A-Z]{2}(?:\.UTF-8)?|utf-?8\w*|(?:gpt|claude|gemini|llama)-[\w.-]{1,24})$/;

/** As `npm test` or `git status`. No value that we hide is made of such words, so the files need not be read for it. */
export function isEverydayText(text: string): boolean {
  return (
    /^[a-z ]*$/.test(text) &&
    text.split(' ').every((word) => word.length < MIN_SECRET_CHARS || isOrdinaryWording(word))
  );
}

/** A password such as `postgres` is also a word that the brief needs. */
function isTelling(secret: string): boolean {
  if (secret.length < MIN_SECRET_CHARS || isReference(secret)) return false;
  if (/^\d+$/.test(secret)) return secret.length >= MIN_SETTING_CHARS;
  return !isEverydayText(secret.toLowerCase());
}

function secretsOfLine(whole: string): string[] {
  const line = whole.slice(0, MAX_VALUE_CHARS);
  const value = /^\S+$/.test(line) ? line.replace(/^\w+=(?=[^=])/, '') : line.replace(/^[^=:]*/, '');
  // In such a file a value needs no quotes to go on to the end of its line.
  const valueStart = /^[\w.-]+ ?[=:] ?/.exec(line)?.[0].length;
  const named = shapedSecrets(line).flatMap(([start, end]) => [
    line.slice(start, end),
    ...(start === valueStart ? [line.slice(start).replace(/ #.*/, '').trim()] : []),
  ]);
  const random = (value.match(/[\w+-]{10,}/g) ?? []).filter((word) => looksRandom(word, 10));
  return [...random, ...named.filter(isTelling)];
}

function isPrivateSetting({ name, isLiteral }: Setting, written: string, path: string): boolean {
  const value = isLiteral ? written.replace(/^\$(?=\w)/, '') : written;
  if (kindOfName(name)) return isTelling(value) && !EVERYDAY.test(value.replace(/^\d{6,}$/, '#'));
  if (value.length < MIN_SETTING_CHARS || EVERYDAY.test(value) || isReference(value)) return false;
  // The project's own name is in every path.
  if (/^[A-Za-z][a-z]{0,6}$/.test(value) || path.toLowerCase().includes(value.toLowerCase())) return false;
  return !/^[A-Za-z_, -]+$/.test(value) || !isOrdinaryWording(value);
}

function valuesOfFile({ path, text }: TextFile): string[] {
  const secrets = text.split(/\r?\n/).flatMap(secretsOfLine);
  if (isTemplate(path)) return secrets.filter((secret) => looksRandom(secret) || looksChosen(secret));
  const settings = ENV_FILE.test(path) ? settingsIn(text) : [];
  return [
    ...secrets,
    ...settings.flatMap((setting) =>
      setting.value
        .split('\n')
        .map((line) => line.trim().slice(0, MAX_VALUE_CHARS))
        .filter((line) => isPrivateSetting(setting, line, path)),
    ),
  ];
}

/** As a program prints it: by itself, in an address, in JSON or in a header. */
function spellings(value: string): string[] {
  const encoded = [encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)];
  const decoded =
    new URLSearchParams(`value=${value.replace(/[+&]/g, encodeURIComponent)}`).get('value') ?? value;
  return [
    value,
    decoded,
    ...encoded,
    ...(value.length >= 8 ? [Buffer.from(value).toString('base64').replace(/.=+$/, '')] : []),
  ];
}

function patternOf(values: string[]): RegExp | null {
  const longestFirst = [...new Set(values.flatMap(spellings))].sort((a, b) => b.length - a.length);
  const sources = longestFirst.map((value) => {
    // A byte that is no UTF-8 stands for whatever a program made of it.
    const escaped = value.replace(/[^\w\s]/g, (sign) => (sign === '\uFFFD' ? '[^\\0-\\x7f]' : `\\${sign}`));
    // A short one may be part of any word. A long one may begin another secret, as web tokens do, of which no rule would know the rest.
    return value.length < 8 ? `(?<![A-Za-z\\d])${escaped}(?![A-Za-z\\d])` : escaped;
  });
  return sources.length > 0 ? new RegExp(`(?:${sources.join('|')})(?:\\.?[\\w+-])*`, 'g') : null;
}

/** Matches the secrets in these files and `lines` of others, and every value of a `.env` file but the everyday ones. */
export function patternOfFiles(files: TextFile[], lines: Iterable<string> = []): RegExp | null {
  return patternOf([...files.flatMap(valuesOfFile), ...[...lines].flatMap(secretsOfLine)]);
}
