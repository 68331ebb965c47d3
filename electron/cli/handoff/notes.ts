// What the person adds to briefs, or keeps out of them.
import type { Command } from 'commander';
import { dataFolder } from '../../../native/os/data-folder.ts';
import { type CurationMethods, curationMethods } from '../../api/methods/handoff.ts';
import { type Caller, dispatch, unwrap } from '../../api/methods/table.ts';
import type { Decision, Mark } from '../../api/model/handoff.ts';
import { Refusal, t } from '../../api/language.ts';
import { noSuchAction } from '../../handoff/brief/curation-profiles.ts';
import { compilePatterns } from '../../handoff/redaction/redact.ts';
import { curationHandlers } from '../../host/handlers/curation.ts';
import { findState, sessionIdNamed, type Sources, withSources } from '../../host/handoff/source.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { CurationTable } from '../../store/curation.ts';
import { withHostIfAny } from '../kit/host-access.ts';
import { print } from '../kit/output.ts';

export interface PatternFlags {
  add?: string[];
  remove?: string[];
}

type Call = Caller<CurationMethods>;

function withoutHost(sources: Sources): Call {
  const handlers = curationHandlers(sources);
  return async (name, input) =>
    unwrap(await dispatch(curationMethods, handlers, { name, input }, undefined)) as never;
}

/** A running host makes the change, so that its cards show it. */
function curating<Result>(use: (call: Call, sources: Sources) => Promise<Result>): Promise<Result> {
  return withSources(dataFolder(), placesOfThisProcess(), (sources) =>
    withHostIfAny((host) => use(host?.call ?? withoutHost(sources), sources)),
  );
}

export async function curate(
  command: Command,
  name: string,
  index: number,
  mark: Mark | null,
): Promise<void> {
  const id = await curating(async (call, sources) => {
    const { session, actions } = (await findState(sources, name)).state;
    const total = actions.at(-1)?.index ?? 0;
    const action = actions.find((one) => one.index === index);
    if (index > total) throw noSuchAction(index, total);
    if (!action) throw new Refusal('Action {{index}} is a private command, which no brief holds.', { index });
    await call('markAction', { id: name, rowId: action.rowId, mark });
    return session.id;
  });
  print(command, { id, index, curation: mark }, () =>
    mark
      ? t('Action {{index}} is marked {{mark}}.', { index, mark })
      : t('Action {{index}} is unmarked.', { index }),
  );
}

export async function setGoal(command: Command, name: string, goal: string): Promise<void> {
  const id = await curating(async (call, sources) => {
    await call('setGoal', { id: name, text: goal });
    return sessionIdNamed(sources, name);
  });
  print(command, { id, goal }, () => t('The goal is set.'));
}

export async function decide(command: Command, name: string, decision: Decision): Promise<void> {
  const id = await curating(async (call, sources) => {
    await call('decide', { id: name, ...decision });
    return sessionIdNamed(sources, name);
  });
  print(command, { id, ...decision }, () => t('The decision is recorded.'));
}

/** `remove` counts from 1. */
export async function remember(command: Command, id: string, text?: string, remove?: number): Promise<void> {
  const facts = await curating(async (call, sources) => {
    if (text !== undefined) return call('remember', { id, text });
    const pinned = new CurationTable(sources.store.db).facts(await sessionIdNamed(sources, id));
    if (remove === undefined) return pinned;
    const fact = pinned[remove - 1];
    if (fact === undefined)
      throw new Refusal('There is no fact {{number}}: the session has {{total}}.', {
        number: remove,
        total: pinned.length,
      });
    return call('unremember', { id, text: fact });
  });
  print(
    command,
    facts,
    () =>
      facts.map((fact, at) => `${at + 1}. ${fact.replaceAll('\n', '\n   ')}`).join('\n') ||
      t('Nothing is pinned.'),
  );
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
      else store.writeDurably(() => store.settings.update({ redactPatterns }));
    });
    return redactPatterns;
  });
  print(
    command,
    patterns,
    () => patterns.join('\n') || t('No patterns of your own. The built-in rules always apply.'),
  );
}
