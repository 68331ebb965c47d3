import { basename, join } from 'node:path';
import type { Transcript, Usage } from '../../api/model/session.ts';
import { fileSource } from '../kit/files/discovery.ts';
import { asObject, asString, type JsonObject } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { filesUnder, sideObject } from '../kit/files/side-files.ts';
import { subtractUsage } from '../kit/rows.ts';
import { tokenCount, UsageLedger } from '../kit/usage-ledger.ts';
import { DroidLog } from './read/log.ts';

function roots({ env, home }: Places): string[] {
  return [join(env.FACTORY_HOME_OVERRIDE || home, '.factory', 'sessions')];
}

function settingsFile(log: string): string {
  return log.replace(/\.jsonl$/, '.settings.json');
}

function usageOf(recorded: unknown): Usage {
  const usage = asObject(recorded);
  return {
    input: tokenCount(usage.inputTokens),
    output: tokenCount(usage.outputTokens),
    cacheRead: tokenCount(usage.cacheReadTokens),
    cacheWrite: tokenCount(usage.cacheCreationTokens),
  };
}

/** The log holds no usage. The settings beside it hold the total and the last call. */
function withSettings(
  transcript: Transcript,
  { model, tokenUsage, lastCallTokenUsage }: JsonObject,
): Transcript {
  const facts = { at: transcript.updatedAt, model: transcript.model ?? asString(model) ?? null };
  const [total, last] = [usageOf(tokenUsage), usageOf(lastCallTokenUsage)];
  const earlier = subtractUsage(total, last);
  const ledger = new UsageLedger();
  ledger.record(earlier, { ...facts, aside: true });
  ledger.record(subtractUsage(total, earlier), facts);
  return { ...transcript, model: facts.model, ...ledger.totals() };
}

export const droid: Agent = {
  ...labelOf('droid'),
  programs: ['droid'],
  launch: [withPrompt('droid')],
  hooks,
  roots,
  discover: (places) =>
    roots(places)
      .flatMap((root) => filesUnder(root, '.jsonl', 1))
      .flatMap((file) => fileSource('droid', file, [settingsFile(file)]) ?? []),
  open({ file }) {
    const tail = new JsonlTail(file, () => new DroidLog(basename(file, '.jsonl')));
    return {
      async read() {
        const transcript = (await tail.read()).transcript();
        return transcript && withSettings(transcript, sideObject(settingsFile(file)));
      },
    };
  },
  resume: ({ nativeId }) => ['droid', '--resume', nativeId],
};
