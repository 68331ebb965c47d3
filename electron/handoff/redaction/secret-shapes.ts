// Secrets that give themselves away by their form or by what stands around them, whoever issued them.
import { matchesIn } from '../../base/matches.ts';
import { namedSecrets } from './named.ts';
import { namesIn } from './names.ts';
import { nearbySecrets } from './nearby.ts';
import { positionalSecrets } from './positional.ts';
import { type Span, spansOf } from './spans.ts';
import { isReference } from './values.ts';

/** Where a pattern has groups, they are the secret and the rest stays. */
const SHAPES = [
  // A password may hold `/` and `@`. After a port, they belong to the path.
  /:\/\/[^\s:/"'`]{0,200}:(?!\d{1,5}[/?#"'`,)]|\$\{?\w{1,40}\}?\/)([^\s"`]{1,300})@(?=[\w[${<-])/dg,
  /:\/\/([\w+=-]{20,500})@/dg,
  /@(?:tcp|unix)\((?<=\w:([^\s:]{1,80})@\w+\()/dg,
  /\bcookie["']?:[ \t]{0,9}["']?([\w.-]{1,80}=[^\n"']+)/dgi,
  /[?&](?:key|sig|signature|code|x-amz-signature)=([\w%.~+/-]{16,})/dgi,
  /(?:hooks\.slack\.com\/\w{1,20}\/\w{1,20}\/\w{1,20}\/|\/api\/webhooks\/\d{1,30}\/|\/bot\d{5,15}:)([\w-]{16,})/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /(?<![\w-])(?:sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{20,}|AIza[\w-]{35}|(?:gh[pousr]|github_pat|whsec)_\w{20,}|[sr]k_(?:live|test)_\w{16,})/dg,
  // A key may have been cut off at either end.
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,30}-----(?:(?:(?!-----BEGIN)[^]){0,8000}?-----END [A-Z ]{0,60}-----|(?:(?:\s|\\n)+[\w+/=-]{16,})*)/dg,
  /-----END [A-Z ]{0,30}PRIVATE KEY(?<=((?:[\w+/=-]{40,80}\r?\n){1,100}[\w+/=-]{0,80}\s?)-----END [A-Z ]{0,60})/dg,
];

export function shapedSecrets(text: string): Span[] {
  const names = namesIn(text);
  return [
    ...SHAPES.flatMap((shape) => matchesIn(text, shape).flatMap(spansOf)).filter(
      ([start, end]) => !isReference(text.slice(start, Math.min(end, start + 300))),
    ),
    ...namedSecrets(text, names),
    ...positionalSecrets(text),
    ...nearbySecrets(text, names),
  ];
}
