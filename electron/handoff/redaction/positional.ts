// Places in commands and calls that take a secret without naming it. Each pattern ends where the value begins.
import { matchesIn } from '../../base/matches.ts';
import type { Span } from './spans.ts';
import { valueAt, wholeSpan } from './value-at.ts';
import { isLocation, isReference, looksChosen, looksLikeLabel, looksRandom } from './values.ts';

/** Further words of the same command. */
const ARGS = String.raw`\b(?:[^\n;&|]|\\\n){0,300}?\s`;
const WORD = String.raw`(?:"[^"\n]{0,80}"|'[^'\n]{0,80}'|[^\s"'-]\S{0,80})`;
const USER = String.raw`["']?[^\s:"']{1,80}`;
const TEXT = String.raw`["'][^"'\n]{0,200}["']`;
const READS_SECRET = String.raw`[^\n|]{0,200}(?:(?:password|token|key)-stdin\b|--with-token|\bsudo -\w{0,3}S|passwd\b|\blogin\b|\bsecrets? (?:set|create|put|versions)|\bkinit\b|passphrase|cryptsetup)`;

function patterns(...sources: string[]): RegExp[] {
  return sources.map((source) => new RegExp(source, 'g'));
}

/** Whatever stands here is one. */
const CERTAIN = patterns(
  String.raw`\b(?:curl|wget)${ARGS}(?:-[a-zA-Z]{0,4}u|-U|--(?:proxy-)?user)[ =]?${USER}:`,
  String.raw`\b(?:https?|xh)${ARGS}(?:-a|--auth)[ =]${USER}:`,
  String.raw`\b(?:mysql\w{0,9}|mariadb|7za?|u?n?rar)${ARGS}-p(?=\S)`,
  String.raw`\bsshpass -p ?`,
  String.raw`\b(?:(?:docker|podman|helm|az|oc|cf|skopeo|oras) (?:registry )?login|mongo(?:sh|dump|restore|export|import)?|cqlsh|useradd|security \w{1,9}-keychain)${ARGS}-p +`,
  String.raw`\b(?:sqlcmd|bcp|isql|osql|zip|unzip|mosquitto_[ps]ub|ipmitool)${ARGS}-P ?`,
  String.raw`\b(?:redis|valkey)-cli${ARGS}-a +`,
  String.raw`\b(?:ldap[a-z]{3,6}|security add-\w{1,9}-password)${ARGS}-w +`,
  String.raw`\bssh-keygen${ARGS}-[NP] +`,
  String.raw`\bopenssl${ARGS}(?:-k +|-pass(?:in|out|word)? +["']?pass:)`,
  String.raw`\b(?:smbclient|rpcclient)${ARGS}-U ?[^\s%]{1,80}%`,
  String.raw`\b(?:htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4}|mosquitto_passwd -b)(?: -\w)?(?: ${WORD}){1,2} (?=${WORD}[ \t]{0,9}(?:$|[\r\n;&|>\x60]))`,
  String.raw`\b(?:rabbitmqctl (?:add_user|change_password)|net user|mc alias set \S{1,80} \S{1,200}) ${WORD} `,
  String.raw`\bmysqladmin${ARGS}password `,
  String.raw`\bsqlplus (?:-\w )?\w{1,40}/`,
  String.raw`\bConvertTo-SecureString (?:-String )?(?=["'])`,
  String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) (?:["']?\w{1,40}:)?(?=(?:${WORD}|\S{1,80}) ?\|${READS_SECRET})`,
  // `passwd` asks twice.
  String.raw`\b(?:printf|echo -e) ["'](?:[^\s"'\\%]{1,80}(?:\\n|\n))?(?=[^\s"'\\%]{1,80}(?:\\n|\n)[^|]{0,90}\| ?(?:sudo )?\w{0,5}passwd)`,
  String.raw`\b(?:printf|echo -e) ["'](?=[^%|]{1,170}\| ?(?:sudo )?\w{0,5}passwd)`,
  String.raw`(?:password-stdin|--with-token|\bchpasswd|\bsudo -S)\b[^\n<]{0,100}<<< ?`,
  String.raw`\b(?:IDENTIFIED(?: WITH \w{1,40})? BY|identified by|(?:WITH|LOGIN|ENCRYPTED) PASSWORD|(?:with|login|encrypted) password) (?=["'])`,
  String.raw`(?:\blogin|\.auth|Basic_?[Aa]uth|Credentials?|\bauth ?= ?|signIn\w{0,24})\((?:\w{1,20}, ?)?${TEXT}, ?(?=["'])`,
  String.raw`\b[Aa]uthorization\\?["']?\]?[ \t]{0,9}[:=,][ \t]{0,9}\\?["']?(?:[Bb]asic|[Bb]earer|[Tt]oken|Bot|Api-?[Kk]ey) +(?!["'\x60]|[a-z]{1,9}\b[ .,]|\w{1,20}\()`,
);

/** Other programs take a port, a path or a group here. */
const LIKELY = patterns(
  String.raw`\s(?:-u|--user|--creds|--auth)[ =]["']?[\w.@-]{1,80}[:,%]`,
  String.raw`\b(?:[Bb]earer|AUTH|vault login) `,
  // A name and a password, as the last two arguments of any call.
  String.raw`[(,] ?["'](?:admin|root|sa|postgres|[\w.+-]{1,40}@[\w.-]{1,60})["'], ?(?=["'][^"'\n]{6,64}["']\))`,
  String.raw`\bsecrets? set${ARGS}(?:-b|--body|--value)[ =]`,
);

/** Any word here is one, unless it is the next word of a sentence. */
const WORDED = patterns(
  String.raw`\s/(?:user:\S{1,80} |p:(?!\w+=))`,
  String.raw`\b(?:[Ll]og(?:ged)?|[Ss]ign(?:ed)?) in as \S{1,60} (?:with|using) `,
  String.raw`(?:[Pp]assword|PASSWORD)\w{0,20}["']?(?: ?[:=] ?|['"\])]{1,4}\.)(?:[\w.]{0,20}(?:String|Str|Some|from|type|fill|[kK]eys))\((?=["'])`,
  String.raw`\s(?:-u|-U|--user(?:name)?)[ =]?${WORD}${ARGS}-[pPw] ?`,
  String.raw`(?:^|\n)[a-z\d.*-]{1,80}:(?:[56]432|\*):[\w*-]{1,80}:[\w-]{1,80}:`,
  String.raw`\b(?:[Ll]og ?in|[Ss]ign in|[Cc]red(?:ential)?s)(?: (?:with|as|are|is)|:) \x60?[\w.@-]{2,60}\x60?(?: / |:(?=\w)(?!\d+\b))`,
  String.raw`계정[은:]? [\w.@-]{2,60} / `,
  String.raw`\b(?:[Uu]se|[Tt]ry|put|used|set|[Ee]nter|[Tt]ype) (?=\S{4,80} (?:as|for) (?:the|your|my|its)(?: \w{1,20})? pass(?:word|phrase)\b)`,
  String.raw`\b(?:getConnection|mysqli_connect|new PDO)\([^,\n]{1,200}, ?${TEXT}, ?(?=["'])`,
);

export function positionalSecrets(text: string): Span[] {
  const found = (places: RegExp[], accepts: (value: string) => boolean): Span[] =>
    places.flatMap((place) => {
      const spans: Span[] = [];
      for (const { 0: lead, index } of matchesIn(text, place)) {
        const value = index >= (spans.at(-1)?.[1] ?? 0) && valueAt(text, index + lead.length);
        if (value && !isReference(value.text) && accepts(value.text)) spans.push(wholeSpan(text, value));
      }
      return spans;
    });
  return [
    ...found(
      CERTAIN,
      (value) =>
        looksRandom(value) ||
        (!/^--?[a-z]|^[/|>]|^[yn]$|^yes$/i.test(value) && !(isLocation(value) && !value.includes('@'))),
    ),
    ...found(LIKELY, (value) => looksRandom(value) || looksChosen(value)),
    ...found(
      WORDED,
      (value) =>
        looksRandom(value) ||
        looksChosen(value) ||
        (/^[a-z][a-z-]{7,}$/.test(value) && !looksLikeLabel(value)),
    ),
  ];
}
