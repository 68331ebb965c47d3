// The sessions of Pickles. They are read in the worker, and only what changed crosses to the main thread.
import type { Places, SessionAddress, SessionSource } from '../../agents/agent.ts';
import { sessionId } from '../../agents/kit/describe.ts';
import { drivingFactsIn } from '../../agents/kit/driving-facts.ts';
import { agentById } from '../../agents/registry.ts';
import type { AgentId, Transcript } from '../../api/model/session.ts';
import { Follower } from '../follower.ts';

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

export class Followers {
  private readonly followers = new Map<string, Follower>();

  constructor(
    private readonly places: Places,
    private readonly catalog?: Finder,
  ) {}

  /** What is new since the last call with this key, or null while there is no session. Such calls must not overlap. */
  async follow(key: string, request: FollowRequest): Promise<TranscriptUpdate | null> {
    const agent = agentById(request.agent);
    const source = request.driven
      ? agent?.runner?.sourceOf(request, this.places)
      : await this.catalog?.sourceOf(sessionId(request.agent, request.nativeId));
    const known = this.followers.get(key);
    this.followers.delete(key);
    if (!agent || !source) return null;
    // Some agents move a session to another file when it is rewound.
    const follower =
      known?.source.key === source.key && !request.afresh ? known : new Follower(agent, source, this.places);
    const growth = await follower.read();
    this.followers.set(key, follower);
    if (!growth) return null;
    const { from, transcript } = growth;
    const driving = { ...drivingFactsIn(transcript), ...transcript.driving };
    return {
      from,
      transcript: { ...transcript, rows: transcript.rows.slice(from), samples: [], driving },
      contextTokens: driving.contextTokens,
      file: source.file,
    };
  }

  unfollow(key: string): Promise<void> {
    this.followers.delete(key);
    return Promise.resolve();
  }
}
