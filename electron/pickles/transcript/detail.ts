import { say } from '../../api/language.ts';
import type { CardState, SessionDetail } from '../../api/model/pickle.ts';
import type { Row, Transcript } from '../../api/model/session.ts';
import { actionsOf, filesChanged } from '../../agents/kit/describe.ts';
import { NO_USAGE } from '../../agents/kit/rows.ts';
import { isPaused } from '../queue/queue.ts';

/** The JSON of `pickle show`, before curation is added. `card` is absent for a session with no place in the dock. */
export function detailOf(
  rows: readonly Row[],
  transcript: Transcript | null,
  card?: CardState,
): Omit<SessionDetail, 'segments'> {
  const messages = rows.flatMap((row): SessionDetail['messages'] => {
    if (!('text' in row) || row.kind === 'thinking') return [];
    const text = row.kind === 'user' && !row.text.trim() ? '[image]' : row.text;
    return [{ id: row.id, role: row.kind, text }];
  });
  if (card?.problem) messages.push({ id: 'problem', role: 'error', text: say(card.problem.phrase, 'en') });
  return {
    messages,
    actions: actionsOf(rows).map(({ id, action, tool, command, path, outcome }, index) => ({
      index: index + 1,
      rowId: id,
      tool,
      kind: action,
      command,
      path,
      outcome,
      curation: null,
    })),
    filesChanged: filesChanged(rows),
    compactions: rows.flatMap((row) =>
      row.kind === 'compaction'
        ? { tokensBefore: row.tokensBefore, tokensAfter: row.tokensAfter, summary: row.summary }
        : [],
    ),
    plan: transcript?.plan ?? [],
    model: transcript?.model ?? null,
    cost: transcript?.cost ?? null,
    usage: transcript?.usage ?? NO_USAGE,
    queue: card?.queue.map(({ id, text }) => ({ id, text })) ?? [],
    queuePaused: isPaused(card?.queue ?? []),
    draft: card?.draft.text ?? '',
    questions: card?.questions ?? [],
    skippedRecords: transcript?.skippedRecords ?? 0,
  };
}
