// What passes between the host and its index worker.
import type { Places } from '../../agents/agent.ts';
import type { IndexProgress, SessionEvent } from '../../api/model/catalog.ts';
import type { Phrase } from '../../api/language.ts';
import type { Announced } from '../watch/announcer.ts';
import type { Catalog } from '../catalog.ts';
import type { Followers } from './followers.ts';

export type WorkerMethods = Pick<
  Catalog,
  'list' | 'listIndexed' | 'search' | 'searchIndexed' | 'find' | 'read' | 'unreadable'
> &
  Pick<Followers, 'follow' | 'unfollow'>;

export interface WorkerStart {
  dataFolder: string;
  places: Places;
  known: Map<string, Announced>;
}

export interface WorkerCall {
  id: number;
  method: keyof WorkerMethods;
  args: unknown[];
}

export type WorkerMessage =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'refusal'; id: number; phrase: Phrase }
  | { type: 'failure'; id: number; cause: string }
  | { type: 'session'; event: SessionEvent; announced?: Announced }
  | { type: 'progress'; progress: IndexProgress }
  | { type: 'ready' };
