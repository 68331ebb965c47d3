// Tells a Pickle's changes to one file from those that others made before, between and after them.
import { setImmediate as breathe } from 'node:timers/promises';
import { type Change, isSame } from '../snapshots/entry.ts';
import { type Contents, isExecutable, isSameToGit, type Version } from './contents.ts';
import { liesBetween } from '../line-edits.ts';

export type Step = Pick<Change, 'before' | 'after' | 'resets'>;

export interface OwnPart {
  /** From the latest version without the Pickle's changes to that version. */
  standing: Step;
  /** Earlier changes of its own, among which someone else has written since. Oldest first. */
  overwritten: Step[];
  /** Someone else changed the file after the Pickle had. */
  shared: boolean;
}

export function stepsOf({ overwritten, standing }: OwnPart): Step[] {
  return isSame(standing.before, standing.after) ? overwritten : [...overwritten, standing];
}

/** A rewind, a `git checkout` or an undo takes the file to a version that it has had, and so to the steps that led there. */
export function withoutUndone(steps: readonly Step[], present: Version): Step[] {
  const keyOf = (version: Version): string => `${version?.kind} ${version?.mode} ${version?.hash}`;
  const led = new Map<string, Step[]>();
  let kept: Step[] = [];
  for (const step of steps) {
    kept = led.get(keyOf(step.before)) ?? kept;
    led.set(keyOf(step.before), kept);
    kept = [...kept, step];
    led.set(keyOf(step.after), kept);
  }
  return led.get(keyOf(present)) ?? kept;
}

/** What is left of `step` if it brings back what `reset` took away. */
async function beyondReturn(reset: Step, step: Step, contents: Contents): Promise<Step[] | undefined> {
  const returned = await contents.merge(reset.after, step.before, reset.before);
  if (returned === undefined || isSameToGit(returned, step.before)) return undefined;
  if (isSameToGit(returned, step.after)) return [];
  const texts = await contents.textsOf(step.before, returned, step.after);
  return texts && liesBetween(...texts) ? [{ before: returned, after: step.after }] : undefined;
}

/** Lines that the Pickle put aside and brought back, as with `git stash`, belong to whoever wrote them. */
export async function withoutSetAside(steps: readonly Step[], contents: Contents): Promise<Step[]> {
  const kept: Step[] = [];
  const waiting = [...steps];
  for (let step = waiting.shift(); step; step = waiting.shift()) {
    let rest: Step[] | undefined;
    for (const [at, later] of step.resets ? waiting.entries() : []) {
      rest = await beyondReturn(step, later, contents);
      if (!rest) continue;
      waiting.splice(at, 1, ...rest);
      break;
    }
    if (!rest) kept.push(step);
  }
  return kept;
}

/** Once someone else has made the file into `next`. */
async function carriedTo(part: OwnPart, next: Version, contents: Contents): Promise<OwnPart> {
  const { before, after } = part.standing;
  if (isSame(after, next)) return part;
  const without = await contents.merge(after, before, next);
  return without === undefined
    ? { standing: { before: next, after: next }, overwritten: stepsOf(part), shared: true }
    : { ...part, standing: { before: without, after: next }, shared: true };
}

/** As it was after each step. */
async function partsAfter(steps: readonly Step[], contents: Contents): Promise<OwnPart[]> {
  const parts: OwnPart[] = [];
  for (const step of steps) {
    const last = parts.at(-1);
    const part = last
      ? await carriedTo(last, step.before, contents)
      : { standing: step, overwritten: [], shared: false };
    parts.push({ ...part, standing: { before: part.standing.before, after: step.after } });
  }
  return parts;
}

/** Without `present`, as the last step left it. */
export async function ownPart(
  steps: readonly Step[],
  contents: Contents,
  present?: Version,
): Promise<OwnPart> {
  const last = (await partsAfter(steps, contents)).at(-1);
  if (last) return present === undefined ? last : carriedTo(last, present, contents);
  return { standing: { before: present ?? null, after: present ?? null }, overwritten: [], shared: false };
}

async function isIn(head: Version, { before, after }: Step, contents: Contents): Promise<boolean> {
  if (!head || !after || isSameToGit(before, after)) return false;
  if (isExecutable(before) !== isExecutable(after) && isExecutable(head) !== isExecutable(after))
    return false;
  const texts = await contents.textsOf(before, after, head);
  return texts !== undefined && liesBetween(...texts);
}

/** The steps that came after those which `head` holds. */
export async function notIn(head: Version, steps: readonly Step[], contents: Contents): Promise<Step[]> {
  for (const [at, { before, after }] of [...steps.entries()].reverse()) {
    if (isSameToGit(after, head)) return steps.slice(at + 1);
    if (isSameToGit(before, head)) return steps.slice(at);
  }
  // It was committed with or without other people's lines, so it is no version that the Pickle has seen.
  for (const [at, { standing }] of [...(await partsAfter(steps, contents)).entries()].reverse()) {
    if (await isIn(head, standing, contents)) return steps.slice(at + 1);
    await breathe();
  }
  return [...steps];
}

/** `head` with these changes and nobody else's. Undefined when they cannot be told apart. */
export async function onTopOf(
  head: Version,
  part: OwnPart,
  contents: Contents,
): Promise<Version | undefined> {
  const { before, after } = part.standing;
  const merged = part.overwritten.length > 0 ? undefined : await contents.merge(before, head, after);
  const texts = merged && (await contents.textsOf(head, merged, after));
  // Neighbouring changes can merge into a text that nobody wrote.
  return texts && !liesBetween(...texts) ? undefined : merged;
}

/** `version` with those of the steps that it lacks, as far as they fit. */
export async function caughtUp(
  version: Version,
  steps: readonly Step[],
  contents: Contents,
): Promise<Version> {
  let latest = version;
  for (const { before, after } of await notIn(version, steps, contents)) {
    const merged = await contents.merge(before, latest, after);
    if (merged !== undefined) latest = merged;
  }
  return latest;
}

/** `present` with the steps taken back. Undefined when someone has changed their lines since. */
export async function takenBack(
  steps: readonly Step[],
  present: Version,
  contents: Contents,
): Promise<Version | undefined> {
  let version: Version | undefined = present;
  for (const { before, after } of steps.toReversed())
    if (version !== undefined) version = await contents.merge(after, before, version);
  return version;
}
