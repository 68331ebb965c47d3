import { dirname, join } from 'node:path';
import { fileSource } from '../kit/files/discovery.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, SessionSource } from '../agent.ts';
import { inEditor, withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { databaseFiles } from '../kit/files/foreign-database.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { chatReader } from './read/chat-reader.ts';
import { listing } from './read/editor-database.ts';
import {
  chatFolders,
  chatIdOf,
  editorDatabase,
  isStore,
  projectFolders,
  stores,
  transcripts,
} from './read/locations.ts';

function discover(places: Places): SessionSource[] {
  const sources = new Map<string, SessionSource>();
  const addCopy = (key: string, copy: SessionSource | null): void => {
    if (!copy) return;
    const fuller = sources.get(key);
    sources.set(key, {
      ...(fuller ?? copy),
      key,
      watch: [...(fuller?.watch ?? []), ...copy.watch],
      stamp: fuller ? `${fuller.stamp}/${copy.stamp}` : copy.stamp,
      modifiedAt: Math.max(fuller?.modifiedAt ?? 0, copy.modifiedAt),
    });
  };

  const file = editorDatabase(places);
  const chats = listing.list(file);
  const watch = chats?.length ? databaseFiles(file) : [];
  for (const { id, stamp, modifiedAt } of chats ?? [])
    addCopy(id, { agent: 'cursor', key: id, file, watch, stamp, modifiedAt });
  for (const store of stores(places))
    addCopy(
      chatIdOf(store),
      fileSource('cursor', store, [`${store}-wal`, join(dirname(store), 'meta.json')]),
    );
  for (const transcript of transcripts(places))
    addCopy(chatIdOf(transcript), fileSource('cursor', transcript));
  return [...sources.values(), ...(chats ? [] : listing.unlisted('cursor', file))];
}

export const cursor: Agent = {
  ...labelOf('cursor'),
  programs: ['cursor-agent', 'cursor', 'Cursor'],
  launch: [withPrompt('cursor-agent'), inEditor('cursor', 'AGENTS.md')],
  hooks,
  roots: (places) => [dirname(editorDatabase(places)), ...chatFolders(places), ...projectFolders(places)],
  discover,
  open: (source, places) =>
    source.key === source.file ? listing.explain(source.file) : keepingRows(chatReader(source, places)),
  // The CLI resumes only what is in its own store.
  resume: ({ file, nativeId }) => (isStore(file) ? ['cursor-agent', '--resume', nativeId] : null),
};
