import type { EditConflict } from '../../api/model/pickle.ts';

export interface LiveEdits {
  title: string;
  files: readonly string[];
}

/** The files that the session `id` and another live one have both edited lately. */
export function conflictsOf(id: string, live: ReadonlyMap<string, LiveEdits>): EditConflict[] {
  const mine = new Set(live.get(id)?.files);
  return [...live].flatMap(([otherId, { title, files }]) =>
    otherId === id
      ? []
      : files.filter((path) => mine.has(path)).map((path) => ({ path, otherId, otherTitle: title })),
  );
}
