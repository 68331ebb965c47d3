// What becomes of a Pickle's segments when it switches agent, is copied or is rewound.
import { randomUUID } from 'node:crypto';
import type { Places } from '../../agents/places.ts';
import { agentById, capabilitiesIn } from '../../agents/registry.ts';
import type { Runner } from '../../agents/runner.ts';
import { Refusal } from '../../api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../api/model/agents.ts';
import type { PickleRecord, Segment } from '../../store/pickles.ts';
import { addressOf, endOf, endOfSegment, isSameSession, stayingIn } from '../../store/segments.ts';
import type { PickleModel } from '../state/model.ts';
import { readOnce, requestFor } from './earlier-segments.ts';

function requireRunner(agent: AgentId): Runner {
  const runner = agentById(agent)?.runner;
  if (!runner) throw new Refusal('{{agent}} can only be watched, not driven.', { agent: AGENT_NAMES[agent] });
  return runner;
}

/** Its id is only a wish: some agents choose their own. */
export function newSegment(agent: AgentId): Segment {
  const ownsFile = requireRunner(agent).sessionIsFile;
  return { agent, nativeId: randomUUID(), file: null, written: false, ownsFile };
}

/** Only a session that is a file of its own can be copied into a folder of our choosing. */
export function copiesElsewhere(agent: AgentId): boolean {
  const { capabilities, sessionIsFile } = requireRunner(agent);
  return capabilities.duplicate && sessionIsFile;
}

async function copyOf(
  segment: Segment,
  from: string,
  to: string,
  places: Places,
  branchId?: string,
): Promise<Partial<Segment>> {
  const runner = requireRunner(segment.agent);
  if (from !== to && !copiesElsewhere(segment.agent))
    throw new Refusal('{{agent}} can go on with that session only in the folder {{folder}}.', {
      agent: AGENT_NAMES[segment.agent],
      folder: from,
    });
  const source = addressOf(segment, from);
  const copy = await (branchId && runner.copyBranch
    ? runner.copyBranch(source, branchId, to, places)
    : runner.copy(source, to, places));
  return { ...copy, written: true, ownsFile: runner.sessionIsFile, borrowed: false, ranIn: undefined };
}

function choicesOf({ mode, modeBeneath, model, thinkingLevel }: PickleRecord): Segment['leftIn'] {
  return { mode, modeBeneath, model, thinkingLevel };
}

/** A segment in which nothing was said is dropped. An agent gets back the session that it had in this folder. */
export async function segmentsEndingIn(
  agent: AgentId,
  { state, segment, services: { sessions } }: PickleModel,
): Promise<Segment[]> {
  const { cwd, segments } = state.record;
  const fresh = newSegment(agent);
  const left = state.transcript?.rows.length ? [{ ...segment, leftIn: choicesOf(state.record) }] : [];
  const used: Segment[] = [...segments.slice(0, -1), ...left];
  const before = used.findLast((segment) => segment.agent === agent);
  if (!before || before.until || !capabilitiesIn(before)) return [...used, fresh];
  if ((before.ranIn ?? cwd) !== cwd) return [...used, { ...fresh, leftIn: before.leftIn }];
  if (before === used.at(-1)) return used;
  const read = await readOnce(sessions, requestFor(before, cwd, true, true)).catch(() => null);
  const after = endOf(read?.transcript.rows ?? []);
  return [...used, after.length > 0 ? { ...before, after } : fresh];
}

export function noteCopyOf({ nativeId }: Segment, model: PickleModel): void {
  const copiedFrom = { ...model.state.record.copiedFrom, [model.segment.nativeId]: nativeId };
  model.apply({ type: 'configured', preferences: { copiedFrom } });
}

/** The current session is copied. The earlier ones are only read, as far as they go now. */
export async function segmentsOfCopy(
  { state, segment, services }: PickleModel,
  cwd: string,
): Promise<Segment[]> {
  const copy = await copyOf(segment, state.record.cwd, cwd, services.places);
  return state.record.segments.map((one, index) =>
    isSameSession(one, segment)
      ? { ...one, ...copy }
      : { ...stayingIn(state.record.cwd, one), borrowed: true, until: endOfSegment(state.rows, index) },
  );
}

/** The current session gives way to a copy of one of its earlier branches. */
export async function segmentsOnBranch(
  id: string,
  { state, segment, services }: PickleModel,
): Promise<Segment[]> {
  const { segments, cwd } = state.record;
  const copy = await copyOf(segment, cwd, cwd, services.places, id);
  return segments.map((one) => (isSameSession(one, segment) ? { ...one, ...copy } : one));
}

/** What is left after a rewind into that segment. */
export async function segmentsUpTo(last: number, { state, services }: PickleModel): Promise<Segment[]> {
  const { segments, cwd } = state.record;
  const target = segments[last] as Segment;
  const { borrowed, ranIn = cwd } = target;
  const own = borrowed || ranIn !== cwd ? await copyOf(target, ranIn, cwd, services.places) : {};
  return segments.slice(0, last + 1).map((one, index) => {
    if (isSameSession(one, target)) return { ...one, ...own, until: undefined };
    const wentOn = segments.slice(last).some((dropped) => isSameSession(dropped, one));
    return wentOn ? { ...one, until: endOfSegment(state.rows, index) } : one;
  });
}

/** The Pickle's own sessions that a rewind into that segment leaves out, each whole and with its last choices. */
export function sessionsAfter(last: number, record: PickleRecord): Segment[] {
  const { segments } = record;
  return segments.flatMap((one, index) => {
    const visits = segments.filter((other) => isSameSession(other, one));
    if (index <= last || visits[0] !== one || !one.written || one.borrowed) return [];
    return {
      ...one,
      leftIn: visits.at(-1) === segments.at(-1) ? choicesOf(record) : visits.at(-1)?.leftIn,
    };
  });
}
