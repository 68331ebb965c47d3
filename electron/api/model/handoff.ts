// What a handoff is made of, for the core, the CLI and the windows.
import { t } from '../language.ts';
import { type AgentId, labelOf, type TargetId } from './agents.ts';

export { TARGET_IDS, type TargetId } from './agents.ts';

/** In the order in which a brief shows them. */
export const SECTION_IDS = [
  'pinned',
  'goal',
  'constraints',
  'decisions',
  'state',
  'error',
  'plan',
  'files',
  'failures',
  'discarded',
  'summary',
  'project',
  'tools',
  'overview',
  'history',
  'recent',
  'instructions',
] as const;
export type SectionId = (typeof SECTION_IDS)[number];

export const PROFILES = ['balanced', 'strict', 'audit', 'recovery'] as const;
export type Profile = (typeof PROFILES)[number];

export const MARKS = ['confirmed', 'discarded', 'hallucinated', 'inconsistent', 'dead_end'] as const;
export type Mark = (typeof MARKS)[number];

export const MODES = ['continue', 'wait'] as const;
export type Mode = (typeof MODES)[number];

export const MIN_BUDGET = 500;
export const MAX_BUDGET = 200_000;
/** Of a goal, a pinned fact, a decision or its reason. */
export const MAX_NOTE_CHARS = 10_000;
export const MAX_PINNED_FACTS = 50;

export interface Decision {
  what: string;
  why: string;
}

/** What the person has added to a session. */
export interface Curation {
  /** By row id. */
  marks: Record<string, Mark>;
  goal: string | null;
  decisions: Decision[];
  /** Pinned, oldest first. */
  facts: string[];
}

export interface BriefOptions {
  target?: TargetId;
  /** The target's usual budget, when absent. */
  tokens?: number;
  profile?: Profile;
  mode?: Mode;
  without?: readonly SectionId[];
  /** Action numbers, from 1. */
  excludeActions?: readonly number[];
  ignoreCuration?: boolean;
  withDiscardedPaths?: boolean;
}

export interface SectionReport {
  id: SectionId;
  tokens: number;
  /** Of its entries, how many the brief holds, and how many the budget kept out. */
  shown: number;
  leftOut: number;
}

export interface Brief {
  text: string;
  tokens: number;
  budget: number;
  sections: SectionReport[];
}

/** A session's folder that is gone, and the checkout that was guessed to be its project's. */
export interface LostFolder {
  folder: string;
  standIn?: string;
}

export function lostFolderNote(lost: LostFolder, shorten: (path: string) => string = String): string {
  const [folder, standIn] = [shorten(lost.folder), lost.standIn && shorten(lost.standIn)];
  return standIn === undefined
    ? t('{{folder}} is gone, so what its private files held may show.', { folder })
    : t('{{folder}} is gone, so {{standIn}} was taken to say what is private.', { folder, standIn });
}

export interface SessionBrief extends Brief {
  session: { id: string; agent: AgentId; title: string | null; cwd: string | null };
  /** A `snapshot` stands in for a transcript that is gone. */
  origin: 'transcript' | 'snapshot' | 'capture';
  lost?: LostFolder;
}

export interface TargetInfo {
  id: TargetId;
  name: string;
  installed: boolean;
  budget: number;
}

export function defaultBudget(target?: TargetId): number {
  return target ? labelOf(target).briefTokens : 12_000;
}

export function markLabel(mark: Mark): string {
  const labels: Record<Mark, string> = {
    confirmed: t('Confirmed'),
    discarded: t('Discarded'),
    hallucinated: t('Hallucinated'),
    inconsistent: t('Inconsistent'),
    dead_end: t('Dead end'),
  };
  return labels[mark];
}

export function sectionLabel(section: SectionId): string {
  const labels: Record<SectionId, string> = {
    pinned: t('Pinned facts'),
    goal: t('Goal'),
    constraints: t('Your messages'),
    state: t('State and next step'),
    error: t('Error or interruption'),
    plan: t('Plan'),
    decisions: t('Decisions'),
    files: t('Changed files'),
    failures: t('Failing commands'),
    discarded: t('Discarded paths'),
    summary: t('Compaction summary'),
    project: t('Project context'),
    tools: t('Tool activity'),
    overview: t('Overview'),
    recent: t('Recent messages'),
    history: t('Older history'),
    instructions: t('Resume instructions'),
  };
  return labels[section];
}
