import type { PickleModel } from '../state/model.ts';
import type { PickleState } from '../state/state.ts';
import { summaryOf } from '../state/views.ts';
import type { Driver } from './driver.ts';
import { copiesElsewhere, newSegment, noteCopyOf, segmentsOfCopy } from './switching.ts';

/** One in which nothing was said, such as a wrong choice, is not the folder that the conversation's paths are in. */
function lastFolderUsed({
  rows,
  record: { cwd, movedFrom, movedAt, createdAt },
}: PickleState): string | undefined {
  const since = movedFrom ? (movedAt ?? createdAt) : 0;
  return rows.some(({ at }) => (at ?? 0) >= since) ? cwd : movedFrom;
}

/**
 * A session's folder is fixed in its file, so the conversation goes on in a copy, or from a brief where the agent
 * cannot make one there. `onReady` is called once nothing can be refused any more.
 */
export async function moveToFolder(
  cwd: string,
  model: PickleModel,
  driver: Driver,
  onReady: () => void,
): Promise<void> {
  await driver.rest();
  const source = model.segment;
  const { agent } = source;
  const hasFile = summaryOf(model.state).file !== null;
  const copies = hasFile && copiesElsewhere(agent);
  const copied = copies ? await model.whileCopying(agent, () => segmentsOfCopy(model, cwd)) : [];
  const next = copied.at(-1) ?? newSegment(agent);
  const movedFrom = lastFolderUsed(model.state);
  onReady();
  const { record, transcript } = model.state;
  const used = transcript?.rows.length === 0 ? record.segments.slice(0, -1) : record.segments;
  if (hasFile && !copies) await driver.moveToSegments([...used, next], record);
  const { nativeId, file, written, ownsFile } = next;
  model.applyDurably({
    type: 'session_changed',
    segment: { nativeId, file, written, ownsFile },
    move: { cwd, movedFrom, movedAt: Date.now() },
  });
  if (copies) noteCopyOf(source, model);
  driver.files.folderMoved();
  await driver.reader.read();
}
