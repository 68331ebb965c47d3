import type { DrivingFacts } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { tokenCount } from '../../kit/usage-ledger.ts';
import { CLIENT_ID_PREFIX } from '../marks.ts';

/** What one rollout tells a Pickle beyond its rows. What it does not say is left to the rollout before it. */
export type OwnFacts = Pick<DrivingFacts, 'receipts'> &
  Partial<Pick<DrivingFacts, 'turnIsOurs' | 'contextTokens' | 'openCalls' | 'replyIds'>>;

/** More than can stream between two reads. */
const RECENT_REPLIES = 100;

export function isOurMessage({ client_id }: JsonObject): boolean {
  return asString(client_id)?.startsWith(CLIENT_ID_PREFIX) ?? false;
}

export class Driving {
  private readonly receipts = new Map<string, string>();
  private readonly latest: Omit<OwnFacts, 'receipts'> = {};

  /** A receipt holds even if its turn was rewound. */
  add(type: unknown, payload: JsonObject, rewound: boolean): void {
    const { latest } = this;
    const item = payload.type === 'item_completed' ? asObject(payload.item) : payload;
    // A thread that an older Codex began goes on in the old events, which have no ids of their own.
    if (item.type === 'user_message') latest.replyIds ??= [];
    if (item.type === 'UserMessage' || item.type === 'user_message') {
      const clientId = asString(item.client_id) ?? '';
      const isOurs = isOurMessage(item);
      if (isOurs) this.receipts.set(clientId.slice(CLIENT_ID_PREFIX.length), asString(item.id) ?? clientId);
      if (!rewound) latest.turnIsOurs = isOurs;
    } else if (rewound) return;
    else if (type === 'compacted') latest.contextTokens = null;
    else if (type === 'response_item' && (item.role === 'assistant' || item.type === 'reasoning')) {
      const id = asString(item.id);
      if (id && latest.replyIds) latest.replyIds = [...latest.replyIds.slice(-RECENT_REPLIES), id];
    } else if (payload.type === 'token_count') {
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
