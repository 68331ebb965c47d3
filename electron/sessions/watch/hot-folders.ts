// Chooses the folders in which the next write is likeliest.
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { SessionSource } from '../../agents/agent.ts';
import type { AgentId } from '../../api/model/session.ts';
import { foldersIn } from '../../agents/kit/files/discovery.ts';
import { isWithin } from '../../base/paths.ts';

const MAX_NEW_FOLDERS = 16;
/** As deep as year, month and day. */
const NEW_FOLDER_DEPTH = 3;

export class HotFolders {
  private roots = new Map<string, AgentId>();
  /** An agent may make a session's folder long before its file. */
  private readonly newFolders = new Map<string, AgentId>();
  private missingRoots: string[] = [];

  constructor(private readonly maxFolders: number) {}

  setRoots(roots: Map<string, AgentId>): void {
    this.roots = roots;
  }

  /** The agents whose roots have appeared since the last choice. */
  arrivals(): AgentId[] {
    return this.missingRoots.flatMap((root) => {
      const agent = this.roots.get(root);
      if (!agent || !existsSync(root)) return [];
      this.noteNew(root, agent);
      return agent;
    });
  }

  /** Does nothing unless `path` is a folder. */
  noteNew(path: string, agent: AgentId, depth: number = NEW_FOLDER_DEPTH): void {
    if (!existsSync(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
    this.newFolders.delete(path);
    this.newFolders.set(path, agent);
    const [oldest] = this.newFolders.keys();
    if (oldest && this.newFolders.size > MAX_NEW_FOLDERS) this.newFolders.delete(oldest);
    const newest = depth > 0 ? foldersIn(path).at(-1) : undefined;
    if (newest) this.noteNew(newest, agent, depth - 1);
  }

  /** Roots, new folders, and the folders of the latest sessions with those above them. */
  choose(sources: Iterable<SessionSource>): Map<string, AgentId> {
    const chosen = new Map<string, AgentId>();
    const add = (folder: string, agent: AgentId): void => {
      if (chosen.size < this.maxFolders && !chosen.has(folder) && existsSync(folder))
        chosen.set(folder, agent);
    };
    const roots = [...this.roots.keys()];
    for (const [folder, agent] of [...this.roots, ...this.newFolders]) add(folder, agent);
    this.missingRoots = roots.filter((root) => !chosen.has(root) && !existsSync(root));

    for (const { agent, watch } of [...sources].sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      if (chosen.size === this.maxFolders) break;
      for (let folder of watch.map((path) => dirname(path))) {
        for (; !chosen.has(folder) && folder !== dirname(folder); folder = dirname(folder)) {
          add(folder, agent);
          if (!roots.some((root) => isWithin(root, dirname(folder)))) break;
        }
      }
    }
    return chosen;
  }
}
