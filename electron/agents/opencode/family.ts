import { basename, dirname, join, resolve } from 'node:path';
import { type AgentId, labelOf } from '../../api/model/agents.ts';
import { realFolder } from '../../base/paths.ts';
import { acpRunner } from '../acp/runner.ts';
import { fileSource, filesIn } from '../kit/files/discovery.ts';
import type { Agent, Places, SessionAddress, SessionSource } from '../agent.ts';
import { databaseFiles } from '../kit/files/foreign-database.ts';
import { withPrompt } from '../kit/launch.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { databaseSession, foldersUsed, holdsSession, listing, summaryOf } from './read/database.ts';
import { folderSession, folderSource, idOfFile, infoFiles } from './read/folders.ts';
import { transcriptOf } from './read/session.ts';
import { OpenCodeServer } from './run/server.ts';
import { requireTrust } from './run/trust.ts';

/** OpenCode or a fork of it, whose `id` also names its program, folder, database and variable. */
export function openCodeFamily(
  id: AgentId,
  hooks: Agent['hooks'],
  version: string,
  ...otherPrograms: string[]
): Agent {
  const dataFolder = ({ env, home }: Places): string =>
    join(env.XDG_DATA_HOME || join(home, '.local', 'share'), id);

  function chosenDatabase(places: Places): string[] {
    const chosen = places.env[`${id.toUpperCase()}_DB`];
    return chosen && chosen !== ':memory:' ? [resolve(dataFolder(places), chosen)] : [];
  }

  function databases(places: Places): Set<string> {
    const folder = dataFolder(places);
    const channels = filesIn(folder, '.db').filter((file) => basename(file).startsWith(`${id}-`));
    return new Set([...chosenDatabase(places), join(folder, `${id}.db`), ...channels]);
  }

  function discover(places: Places): SessionSource[] {
    const sources = new Map<string, SessionSource>();
    const unlisted: SessionSource[] = [];
    for (const file of databases(places)) {
      const sessions = listing.list(file);
      if (!sessions) unlisted.push(...listing.unlisted(id, file));
      const watch = sessions?.length ? databaseFiles(file) : [];
      for (const { id: session, stamp, modifiedAt } of sessions ?? []) {
        // Every channel's database starts as a copy of the same old sessions.
        if (modifiedAt > (sources.get(session)?.modifiedAt ?? -Infinity))
          sources.set(session, { agent: id, key: `${file}#${session}`, file, watch, stamp, modifiedAt });
      }
    }
    for (const file of infoFiles(dataFolder(places))) {
      const source = !sources.has(idOfFile(file)) && folderSource(id, file);
      if (source) sources.set(idOfFile(file), source);
    }
    return [...sources.values(), ...unlisted];
  }

  function fileOf(nativeId: string, places: Places): string | undefined {
    return [...databases(places)].find((file) => holdsSession(file, nativeId));
  }

  /** A session from before the database moves into one when the agent starts. */
  function sourceOf({ nativeId, file }: SessionAddress, places: Places): SessionSource | null {
    const database = file && !file.endsWith('.json') ? file : fileOf(nativeId, places);
    if (database === undefined) return file ? folderSource(id, file) : null;
    const source = fileSource(id, database, databaseFiles(database).slice(1));
    return source && { ...source, key: `${database}#${nativeId}` };
  }

  const programs: [string, ...string[]] = [id, ...otherPrograms];
  return {
    ...labelOf(id),
    programs,
    launch: [withPrompt(id, '--prompt'), ...otherPrograms.map((program) => withPrompt(program, '--prompt'))],
    hooks,
    runner: acpRunner({
      agent: id,
      programs,
      args: ['acp'],
      // They name their client so too, but late: Kilo would keep `suggest`, which holds a turn open unseen.
      env: { [`${id.toUpperCase()}_CLIENT`]: 'acp', [`${id.toUpperCase()}_ENABLE_QUESTION_TOOL`]: '1' },
      loginCommand: `${id} auth login`,
      ...{ version, fileOf, sourceOf },
      sessionIsFile: false,
      journalOf: (file) => databaseFiles(file).at(-1) ?? file,
      // It drops a prompt that begins with an unknown command, and `run` stores its prompt in quotes.
      misread: /^\s*\/|^"[^]*"$/,
      compaction: { takesInstructions: false, summaryOf },
      migratesAtStart: true,
      forks: true,
      commandsArePrompts: true,
      rereadsSession: true,
      ordersByClock: true,
      checkFolder: (cwd, places) =>
        requireTrust(id, programs, { cwd, home: places.home }, () =>
          [...databases(places)].flatMap(foldersUsed).map(realFolder),
        ),
      server: (cwd, places, onEvent) => OpenCodeServer.reserve(id, cwd, places, onEvent),
    }),
    roots: (places) => [...new Set([dataFolder(places), ...chosenDatabase(places).map(dirname)])],
    discover,
    open({ key, file }) {
      if (key === file && !file.endsWith('.json')) return listing.explain(file);
      const load = key === file ? folderSession(file) : databaseSession(file, key.slice(file.length + 1));
      return keepingRows(async () => {
        const session = await load();
        return session && transcriptOf(session);
      });
    },
    resume: ({ nativeId }) => [id, '--session', nativeId],
  };
}
