// Sessions made of rows, and their briefs.
import type { BriefOptions } from '../../electron/api/model/handoff.ts';
import type { Row, Transcript } from '../../electron/api/model/session.ts';
import { buildBrief } from '../../electron/handoff/brief/brief.ts';
import { gatherState } from '../../electron/handoff/state/gather.ts';
import { loadRedactor } from '../../electron/handoff/redaction/redact.ts';
import type { SessionFacts, WorkingState } from '../../electron/handoff/state/working-state.ts';
import { NO_USAGE } from '../../electron/agents/kit/rows.ts';

export const CWD = '/nowhere/shop';

export const user = (text: string) => ({ kind: 'user', text });
export const reply = (text: string) => ({ kind: 'assistant', text });
export const ran = (command: string, output = '', outcome = 'ok') => ({
  kind: 'action',
  action: 'command',
  tool: 'bash',
  command,
  output,
  outcome,
});
export const edited = (path: string, diff: string) => ({
  kind: 'action',
  action: 'edit',
  tool: 'edit',
  path,
  diff,
  outcome: 'ok',
});

export function stateOf(
  rows: object[],
  facts: Partial<SessionFacts> = {},
  plan: Transcript['plan'] = [],
  filesChanged: string[] = [],
  parentId: string | null = null,
) {
  return gatherState({
    filesChanged,
    summary: {
      id: 'abc123',
      agent: 'claude-code',
      nativeId: 'native',
      title: null,
      cwd: CWD,
      model: null,
      status: 'completed',
      updatedAt: '2026-01-01T00:00:00.000Z',
      limitResetsAt: null,
      ...facts,
    },
    transcript: {
      rows: rows.map((row, at) => ({ id: `row-${at}`, at: null, ...row }) as Row),
      plan,
      parentId,
      usage: NO_USAGE,
    } as Transcript,
    curation: { marks: {}, goal: null, decisions: [], facts: [] },
    env: { PATH: '/usr/bin:/bin' },
  });
}

export async function briefOf(state: WorkingState | Promise<WorkingState>, options: BriefOptions = {}) {
  const known = await state;
  return buildBrief(known, options, await loadRedactor([], known.session.cwd));
}

export const sectionOf = (text: string, heading: string) =>
  text.split(/^## /m).find((part) => part.startsWith(heading)) ?? '';
