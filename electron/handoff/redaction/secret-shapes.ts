// Secrets that give themselves away by what stands around them, whoever issued them.

export type Span = readonly [start: number, end: number];

const QUOTED_OR_WORD = String.raw`(?:"(?<double>(?:\\.|[^"\\\n])+)|'(?<single>[^'\n]+)|(?<word>(?:[^\s"'\\]|\\[^n"'\s])+))`;

const NAME_END = String.raw`(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[_.-]?key)`;
const NO_REFERENCE = String.raw`(?!["']?(?:[-$<]|\{\{))`;

/** Where a pattern has groups, they are the secret and the rest stays. */
const SHAPES = [
  /:\/\/[^\s:/@]{0,200}:([^\s/]{1,500})@/dg,
  /:\/\/([\w-]{20,500})@/dg,
  /\bbearer[ \t]+((?=[\w.~+/-]{0,40}[\d_.-]\w|[a-z]{20})[\w.~+/-]{6,}=*)/dgi,
  /\bauthorization\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:basic|bearer|token|digest)[ \t]+([\w.~+/=-]+)/dgi,
  /\bcookie:[ \t]*([\w-]+=[^\n"']+)/dgi,
  /[?&](?:key|sig|signature|x-amz-signature)=([\w%.~+/-]{12,})/dgi,
  /\bcurl\b[^\n]{0,500}?\s(?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"']+)/dg,
  // Other programs also take `user:group` there, which is not both letters and digits.
  /\s(?:-u|--user)[ =]["']?[a-z][^\s:"']{0,80}:(?=[^\s"']{0,80}[a-z])(?=[^\s"']{0,80}\d)([^\s"'$][^\s"']{5,})/dgi,
  /\b(?:mysql\w*|mariadb)\b[^\n]{0,300}?\s-p["']?([^\s"']+)/dg,
  new RegExp(String.raw`\bsshpass -p ?${QUOTED_OR_WORD}`, 'dg'),
  new RegExp(
    String.raw`--[\w-]{0,30}(?:password|passphrase|token|secret|api-key) +(?![-$<])${QUOTED_OR_WORD}`,
    'dg',
  ),
  new RegExp(
    String.raw`\b(?:(?:docker|podman|helm|az) (?:registry )?login|mongo(?:sh|dump|restore)?)\b[^\n;&|]{0,300}? -p +${NO_REFERENCE}${QUOTED_OR_WORD}`,
    'dg',
  ),
  new RegExp(String.raw`\bredis-cli\b[^\n;&|]{0,300}? (?:-a|--pass) +${NO_REFERENCE}${QUOTED_OR_WORD}`, 'dg'),
  // A name and its value with more than a sign between them: XML, Kubernetes, a subscript, a type, Docker and SQL.
  new RegExp(String.raw`<[\w:.-]{0,40}${NAME_END}>${NO_REFERENCE}([^<\s][^<\n]{0,500})</`, 'dgi'),
  new RegExp(
    String.raw`\b(?:name|key)["']?[=:] ?["']?[\w:.-]{0,60}${NAME_END}["']?,?[\s+-]{1,80}["']?value["']?[=:] ?${NO_REFERENCE}${QUOTED_OR_WORD}`,
    'dgi',
  ),
  new RegExp(
    String.raw`${NAME_END}(?:["']\]|: ?&?(?:str|string)) ?= ?(?=["'])${NO_REFERENCE}${QUOTED_OR_WORD}`,
    'dgi',
  ),
  new RegExp(String.raw`^[+-]?ENV \w{0,60}${NAME_END} +${NO_REFERENCE}${QUOTED_OR_WORD}`, 'dgim'),
  /\b(?:(?:with|login|encrypted) password|identified by) '([^'\n]+)'/dgi,
  /\b(?:password|passphrase|api key|token|secret) is:? [`"']?((?=[^\s`"']{0,40}\d)[^\s`"']{6,})/dgi,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /\b(?:sk-[\w-]{20,}|AIza[\w-]{35}|(?:gh[pousr]|github_pat)_\w{20,}|[sr]k_(?:live|test)_\w{16,})/dg,
  // A key may have been cut off at either end.
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^]{0,8000}?-----END [A-Z ]*-----|(?:(?:\s|\\n)+[\w+/=-]{16,})*)/dg,
  /-----END [A-Z ]*PRIVATE KEY(?<=((?:[\w+/=-]{40,80}\r?\n){1,100}[\w+/=-]{0,80}\s?)-----END [A-Z ]*)/dg,
];

const ASSIGNMENT = /(?<![\w.-])([\w.-]{3,80})\\?["']?([ \t]*(?::=|=>|=(?!=)|:(?!:))[ \t]*)(?:\\(?=["']))?/g;
const VALUE = new RegExp(QUOTED_OR_WORD, 'dy');
const SECRET_NAME =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|auth|signing|encryption|master|license|account)[_.-]?key)(?:[_-]?(?:\d+|base|value|prod|live|test|dev))?$|(?:^|[_.-])(?:pass|pwd|auth|dsn)$/i;
const SECRET_VARIABLE = /(?:^|[.-])[A-Z\d_]*(?:_KEY|_PAT|_SALT|(?:SECRET|PASSWORD)_[A-Z\d_]+)$/;
/** Names a value that is kept elsewhere, or is no value at all. */
const REFERENCE =
  /^(?:\$\{?[A-Za-z_]\w*\}?$|\$[({]|<|\{\{|\[redacted\]|(?:true|false|null|none|undefined)\W*$)/i;
/** A type, a variable, a call or a small number, as source code has them after `token =` or `password:`. */
const EXPRESSION = /^(?:[A-Za-z_.?!|]*[,;)}]*$|[\w.?]*[([{<]|\d{1,3}\W*$)/;
const PLAIN_WORD = /^(?!(?:string|number|boolean|bytes|unknown)$)[a-z_!?]{4,}$/i;

function secretsIn(match: RegExpExecArray): Span[] {
  const [whole, ...groups] = match.indices as unknown as (Span | undefined)[];
  return (groups.length > 0 ? groups : [whole]).filter((span) => span !== undefined);
}

function isSecretName(name: string): boolean {
  return name !== 'PWD' && (SECRET_NAME.test(name) || SECRET_VARIABLE.test(name));
}

function isLiteral(value: RegExpExecArray, name: string, sign: string): boolean {
  const { word, double, single } = value.groups as Record<string, string | undefined>;
  if (REFERENCE.test(word ?? double ?? single ?? '')) return false;
  if (word === undefined || sign === '=' || !EXPRESSION.test(word)) return true;
  // `password: swordfish` alone on its line is configuration, where `password: string;` is code.
  const endsLine = /^[\r\n]?$/.test(value.input.charAt(value.index + word.length));
  return endsLine && PLAIN_WORD.test(word) && !/^pass$/i.test(name);
}

function assignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: head, 1: name = '', 2: sign = '', index } of text.matchAll(ASSIGNMENT)) {
    if (index < (spans.at(-1)?.[1] ?? 0) || !isSecretName(name)) continue;
    VALUE.lastIndex = index + head.length;
    const value = VALUE.exec(text);
    if (value && isLiteral(value, name, sign)) spans.push(...secretsIn(value));
  }
  return spans;
}

export function shapedSecrets(text: string): Span[] {
  return [
    ...SHAPES.flatMap((shape) => [...text.matchAll(shape)].flatMap(secretsIn)),
    ...assignedSecrets(text),
  ];
}
