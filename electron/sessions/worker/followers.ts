// The sessions of Pickles. They are read in the worker, and only what changed crosses to the main thread.
import { crc32 } from 'node:zlib';
import type { Places, SessionAddress, SessionSource } from '../../agents/agent.ts';
import { sessionId } from '../../agents/kit/describe.ts';
import { drivingFactsIn } from '../../agents/kit/driving-facts.ts';
import { restamp } from '../../agents/kit/files/discovery.ts';
import { agentById } from '../../agents/registry.ts';
import type { AgentId, Row, Transcript } from '../../api/model/session.ts';
import { Follower } from '../follower.ts';

/** A session that is silent for this long will probably stay so. */
const DORMANT_MS = 10 * 60_000;

export interface FollowRequest extends SessionAddress {
  agent: AgentId;
  /** Its runner knows where it is, so it need not be in the catalog. */
  driven: boolean;
  /** Read it from its first byte. */
  afresh: boolean;
}

export interface TranscriptUpdate {
  /** The rows of `transcript` replace those from here on. */
  from: number;
  transcript: Transcript;
  contextTokens: number | null;
  file: string;
}

interface Finder {
  sourceOf(sessionId: string): Promise<SessionSource>;
}

/** What is kept of a dormant session in place of its reader, which holds a second copy of every row. */
interface Dormant {
  stamp: string;
  unchanged: TranscriptUpdate;
  /** They tell which rows still stand once it is read again. */
  digests: Uint32Array;
}

function digestOf(row: Row): number {
  return crc32(JSON.stringify(row));
}

function rowsKept(rows: readonly Row[], { digests }: Dormant): number {
  const changed = rows.findIndex((row, at) => digestOf(row) !== digests[at]);
  return changed === -1 ? rows.length : changed;
}

export class Followers {
  private readonly dormant = new Map<string, Dormant>();
  private readonly followers = new Map<string, Follower>();
  /** A watched log is asked for several times after each write, and a read walks all its rows. */
  private readonly lastRead = new WeakMap<Follower, Omit<Dormant, 'digests'>>();

  constructor(
    private readonly places: Places,
    private readonly catalog?: Finder,
    /** A session's reader was let go as soon as it had read it. */
    private readonly onDormant?: () => void,
  ) {}

  /** What is new since the last call with this key, or null while there is no session. Such calls must not overlap. */
  async follow(key: string, request: FollowRequest): Promise<TranscriptUpdate | null> {
    const agent = agentById(request.agent);
    const source = request.driven
      ? agent?.runner?.sourceOf(request, this.places)
      : await this.catalog?.sourceOf(sessionId(request.agent, request.nativeId));
    const [known, dormant] = [this.followers.get(key), this.dormant.get(key)];
    void this.unfollow(key);
    if (!agent || !source) return null;
    // The catalog may not have heard of the latest write yet.
    const fresh = restamp(source);
    const stamp = fresh && `${fresh.key} ${fresh.stamp}`;
    if (dormant?.stamp === stamp && !request.afresh) {
      this.dormant.set(key, dormant);
      return dormant.unchanged;
    }
    // Some agents move a session to another file when it is rewound.
    const follower =
      known?.source.key === source.key && !request.afresh ? known : new Follower(agent, source, this.places);
    const last = this.lastRead.get(follower);
    if (last?.stamp === stamp && !request.driven) {
      this.followers.set(key, follower);
      return last.unchanged;
    }
    this.lastRead.delete(follower);
    this.followers.set(key, follower);
    const growth = await follower.read().catch((error: unknown) => {
      this.followers.delete(key);
      throw error;
    });
    if (!growth) return null;
    const { from, transcript } = growth;
    const driving = { ...drivingFactsIn(transcript), ...transcript.driving };
    const update = (first: number): TranscriptUpdate => ({
      from: first,
      transcript: { ...transcript, rows: transcript.rows.slice(first), samples: [], driving },
      contextTokens: driving.contextTokens,
      file: source.file,
    });
    if (stamp !== null && source.file.endsWith('.jsonl'))
      this.lastRead.set(follower, { stamp, unchanged: update(transcript.rows.length) });
    // One that has changed since its first read is awake, whatever its records say.
    const isSilent =
      !known && !dormant && Date.now() - (transcript.updatedAt ?? source.modifiedAt) > DORMANT_MS;
    if (stamp !== null && isSilent) {
      this.followers.delete(key);
      this.dormant.set(key, {
        stamp,
        unchanged: update(transcript.rows.length),
        digests: Uint32Array.from(transcript.rows, digestOf),
      });
      this.onDormant?.();
    }
    return update(dormant && !request.afresh ? rowsKept(transcript.rows, dormant) : from);
  }

  /** Spares the index a second reading of a Pickle's log, and a second copy of its rows. */
  followerOf({ agent, key }: SessionSource): Follower | undefined {
    return [...this.followers.values()].find(({ source }) => source.agent === agent && source.key === key);
  }

  unfollow(key: string): Promise<void> {
    this.followers.delete(key);
    this.dormant.delete(key);
    return Promise.resolve();
  }
}
