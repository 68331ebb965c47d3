import type { DrivingFacts } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { tokenCount } from '../../kit/usage-ledger.ts';
import { CLIENT_ID_PREFIX } from '../marks.ts';

/** What one rollout tells a Pickle beyond its rows. What it does not say is left to the rollout before it. */
export type OwnFacts = Pick<DrivingFacts, 'receipts'> &
  Partial<Pick<DrivingFacts, 'turnIsOurs' | 'contextTokens' | 'openCalls'>>;

export class Driving {
  private readonly receipts = new Map<string, string>();
  private readonly latest: Omit<OwnFacts, 'receipts'> = {};

  /** A receipt holds even if its turn was rewound. */
  add(type: unknown, payload: JsonObject, rewound: boolean): void {
    const { latest } = this;
    const item = payload.type === 'item_completed' ? asObject(payload.item) : undefined;
    if (item?.type === 'UserMessage') {
      const clientId = asString(item.client_id) ?? '';
      const isOurs = clientId.startsWith(CLIENT_ID_PREFIX);
      if (isOurs) this.receipts.set(clientId.slice(CLIENT_ID_PREFIX.length), asString(item.id) ?? '');
      if (!rewound) latest.turnIsOurs = isOurs;
    } else if (rewound) return;
    else if (type === 'compacted') latest.contextTokens = null;
    else if (payload.type === 'token_count') {
      const { input_tokens: input, output_tokens: output } = asObject(
        asObject(payload.info).last_token_usage,
      );
      // Without input, it is Codex's guess after a compaction.
      if (tokenCount(input) > 0) latest.contextTokens = tokenCount(input) + tokenCount(output);
    }
  }

  facts(): OwnFacts {
    return { ...this.latest, receipts: Object.fromEntries(this.receipts) };
  }
}
