import type { PickleModel } from '../state/model.ts';
import { summaryOf } from '../state/views.ts';
import type { Driver } from './driver.ts';
import { newSegment, noteCopyOf, segmentsOfCopy } from './switching.ts';

/**
 * A session's folder is fixed in its file, so the conversation goes on in a copy, or from a brief where the agent
 * makes no copies. `onReady` is called once nothing can be refused any more.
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
  const copies = hasFile && model.runner.capabilities.duplicate;
  const copied = copies ? await model.whileCopying(agent, () => segmentsOfCopy(model, cwd)) : [];
  const next = copied.at(-1) ?? newSegment(agent);
  const movedFrom = model.state.rows.length > 0 ? model.state.record.cwd : undefined;
  onReady();
  const { record } = model.state;
  if (hasFile && !copies) await driver.moveToSegments([...record.segments, next], record);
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
