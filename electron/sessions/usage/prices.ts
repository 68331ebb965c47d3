// List prices from Pi's model catalogue. Its data files are read as they are, since loading Pi takes a second.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { appFile } from '../../../native/app-files.ts';
import type { Usage, UsageSample } from '../../api/model/session.ts';

/** A model's maker sets its price. Resellers fill in for the models that it has retired. */
const MAKERS = [
  'anthropic',
  'openai',
  'google',
  'xai',
  'deepseek',
  'mistral',
  'moonshotai',
  'zai',
  'minimax',
];

/** A write to Anthropic's one-hour cache costs this many times the input. The catalogue has only the short cache's rate. */
const LONG_CACHE_FACTOR = 2;

/** US dollars for a million tokens. */
interface Rates extends Usage {
  tiers?: (Usage & { inputTokensAbove: number })[];
}
type Provider = Record<string, Record<string, { id: string; cost?: Rates }>>;

let catalogue: Map<string, Rates> | undefined;
const ratesByModel = new Map<string, Rates | undefined>();

/** Agents and providers write one model with or without its maker, its date and its context size. */
function plainName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*\/|\[\w+\]$/g, '')
    .replace(/[-@]20\d\d-?\d\d-?\d\d$/, '')
    .replaceAll('.', '-');
}

function readCatalogue(): Map<string, Rates> {
  const folder = appFile('dist', 'node_modules', '@earendil-works/pi-ai/dist/providers/data');
  const files = readdirSync(folder).filter((name) => /^[\w-]+\.json$/.test(name));
  const isMaker = (file: string): number => Number(MAKERS.includes(file.replace('.json', '')));
  const rates = new Map<string, Rates>();
  for (const file of files.sort((a, b) => isMaker(b) - isMaker(a))) {
    const provider = JSON.parse(readFileSync(join(folder, file), 'utf8')) as Provider;
    for (const { id, cost } of Object.values(provider).flatMap((models) => Object.values(models)))
      // Subscriptions list their models at no cost.
      if (cost && cost.output > 0 && !rates.has(plainName(id))) rates.set(plainName(id), cost);
  }
  return rates;
}

/** In US dollars. Null for a model that the catalogue has no price for. */
export function listPriceOf(
  model: string,
  { input, output, cacheRead, cacheWrite, longCacheWrite = 0, aside }: UsageSample,
): number | null {
  if (!ratesByModel.has(model))
    ratesByModel.set(model, (catalogue ??= readCatalogue()).get(plainName(model)));
  const base = ratesByModel.get(model);
  if (!base) return null;
  const context = aside ? 0 : input + cacheRead + cacheWrite;
  const rates = base.tiers?.findLast(({ inputTokensAbove }) => context > inputTokensAbove) ?? base;
  return (
    (input * rates.input +
      output * rates.output +
      cacheRead * rates.cacheRead +
      (cacheWrite - longCacheWrite) * rates.cacheWrite +
      longCacheWrite * rates.input * LONG_CACHE_FACTOR) /
    1e6
  );
}
