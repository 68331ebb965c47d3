// What the person adds to briefs, or keeps out of them.
import type { Command } from 'commander';
import { dataFolder } from '../../../native/os/data-folder.ts';
import type { Decision, Mark } from '../../api/model/handoff.ts';
import { Refusal, t } from '../../api/language.ts';
import { noSuchAction } from '../../handoff/brief/profiles.ts';
import { compilePatterns } from '../../handoff/redaction/redact.ts';
import type { WorkingState } from '../../handoff/state/working-state.ts';
import { findState, withSources } from '../../host/handoff/source.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { CurationTable } from '../../store/curation.ts';
import { withHostIfAny } from '../kit/host-access.ts';
import { print } from '../kit/output.ts';

export interface PatternFlags {
  add?: string[];
  remove?: string[];
}

/** Returns the session's id. */
function annotate(id: string, write: (table: CurationTable, state: WorkingState) => void): Promise<string> {
  return withSources(dataFolder(), placesOfThisProcess(), async (sources) => {
    const { state } = await findState(sources, id);
    sources.store.commit(() => write(new CurationTable(sources.store.db), state));
    return state.session.id;
  });
}

export async function curate(
  command: Command,
  name: string,
  index: number,
  mark: Mark | null,
): Promise<void> {
  const id = await annotate(name, (table, { session, actions }) => {
    const total = actions.at(-1)?.index ?? 0;
    const action = actions.find((one) => one.index === index);
    if (action) table.mark(session.id, action.rowId, mark);
    else if (index > total) throw noSuchAction(index, total);
    else throw new Refusal('Action {{index}} is a private command, which no brief holds.', { index });
  });
  print(command, { id, index, curation: mark }, () =>
    mark
      ? t('Action {{index}} is marked {{mark}}.', { index, mark })
      : t('Action {{index}} is unmarked.', { index }),
  );
}

export async function setGoal(command: Command, name: string, goal: string): Promise<void> {
  const id = await annotate(name, (table, { session }) => table.setGoal(session.id, goal));
  print(command, { id, goal }, () => t('The goal is set.'));
}

export async function decide(command: Command, name: string, decision: Decision): Promise<void> {
  const id = await annotate(name, (table, { session }) => table.decide(session.id, decision));
  print(command, { id, ...decision }, () => t('The decision is recorded.'));
}

export async function changePatterns(
  command: Command,
  { add = [], remove = [] }: PatternFlags,
): Promise<void> {
  await compilePatterns(add);
  const patterns = await withSources(dataFolder(), placesOfThisProcess(), async ({ store }) => {
    const before = store.settings.all().redactPatterns;
    const unknown = remove.find((pattern) => !before.includes(pattern));
    if (unknown !== undefined)
      throw new Refusal('“{{pattern}}” is not one of your patterns.', { pattern: unknown });
    if (add.length + remove.length === 0) return before;
    const redactPatterns = [...new Set([...before, ...add])].filter(
      (pattern) => pattern && !remove.includes(pattern),
    );
    // A running host keeps the settings in memory too.
    await withHostIfAny(async (host) => {
      if (host) await host.call('updateSettings', { redactPatterns });
      else store.commit(() => store.settings.update({ redactPatterns }));
    });
    return redactPatterns;
  });
  print(
    command,
    patterns,
    () => patterns.join('\n') || t('No patterns of your own. The built-in rules always apply.'),
  );
}
