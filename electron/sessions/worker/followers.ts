// Sessions that a card shows. They are read in the worker, and only what changed crosses to the main thread.
import type { SessionReader } from '../../agents/agent.ts';
import { agentById } from '../../agents/registry.ts';
import type { Row, Transcript } from '../../api/model/session.ts';
import type { Catalog } from '../catalog.ts';
import { sharedPrefix } from '../../agents/kit/describe.ts';

export interface TranscriptUpdate {
  /** The rows of `transcript` replace those from here on. */
  from: number;
  transcript: Transcript;
  contextTokens: number | null;
}

export class Followers {
  private readonly followed = new Map<string, { key: string; reader: SessionReader; rows: readonly Row[] }>();

  constructor(private readonly catalog: Catalog) {}

  /** What is new since the last call for this session. Calls for one session must not overlap. */
  async follow(id: string): Promise<TranscriptUpdate | null> {
    const source = await this.catalog.sourceOf(id);
    const known = this.followed.get(id);
    // Some agents move a session to another file when it is rewound.
    const reader =
      known?.key === source.key
        ? known.reader
        : agentById(source.agent)?.open(source, this.catalog.indexer.places);
    const transcript = await reader?.read();
    if (!reader || !transcript) return null;
    const { rows, samples } = transcript;
    const from = sharedPrefix(known?.rows ?? [], rows);
    this.followed.set(id, { key: source.key, reader, rows });
    const last = samples.at(-1);
    const contextTokens = last ? last.input + last.output + last.cacheRead + last.cacheWrite : null;
    return { from, transcript: { ...transcript, rows: rows.slice(from), samples: [] }, contextTokens };
  }

  unfollow(id: string): Promise<void> {
    this.followed.delete(id);
    return Promise.resolve();
  }
}
