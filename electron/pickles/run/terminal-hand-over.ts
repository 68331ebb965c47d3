import { type Phrase, phrase } from '../../api/language.ts';
import { type PickleModel, refuseIf } from '../state/model.ts';
import { isWorking } from '../state/state.ts';
import { summaryOf } from '../state/views.ts';
import type { Driver } from './driver.ts';

async function obstacleToLeaving(model: PickleModel, { supervisor }: Driver): Promise<Phrase | null> {
  const values = { agent: model.agentName };
  if (isWorking(model.state))
    return phrase(
      '{{agent}} opens a session in one place at a time. Wait for this turn to end, or stop it.',
      values,
    );
  if (await supervisor.run?.worksInBackground?.())
    return phrase(
      '{{agent}} opens a session in one place at a time, and is still at work in the background here. Wait for that, or archive the Pickle to end it.',
      values,
    );
  return null;
}

/** Ends a run that would keep the agent in a terminal from opening the session, or that it would warn of. */
export async function leaveForTerminal(model: PickleModel, driver: Driver): Promise<void> {
  if (!model.state.record.driven) return;
  const { runner } = model;
  if (!runner.locksSession && !runner.isOpenElsewhere) return;
  await driver.inOrder(async () => {
    const obstacle = await obstacleToLeaving(model, driver);
    if (runner.locksSession) refuseIf(obstacle);
    else if (obstacle) return;
    driver.supervisor.leftForTerminal = true;
    await driver.supervisor.release();
    const { state, segment, services } = model;
    if (state.transcript?.title === null)
      await runner.nameForTerminal?.(
        segment.nativeId,
        summaryOf(state).title,
        state.record.cwd,
        services.places,
      );
  });
}
