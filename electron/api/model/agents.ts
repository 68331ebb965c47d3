// What windows and the method table know of each agent. All the rest is in its descriptor, which needs Node.

export interface AgentLabel {
  name: string;
  /** Letters of our own: the agents' logos are their makers' marks. */
  mark: string;
  /** A brief's default budget: about a tenth of the context that its usual models have. */
  briefTokens: number;
}

const WITH_SESSIONS = {
  pi: { name: 'Pi', mark: 'π', briefTokens: 12_000 },
  'claude-code': { name: 'Claude Code', mark: 'CC', briefTokens: 20_000 },
  codex: { name: 'Codex', mark: 'Cx', briefTokens: 20_000 },
  gemini: { name: 'Gemini CLI', mark: 'Ge', briefTokens: 40_000 },
  copilot: { name: 'Copilot CLI', mark: 'Cp', briefTokens: 12_000 },
  opencode: { name: 'OpenCode', mark: 'OC', briefTokens: 12_000 },
  kilo: { name: 'Kilo', mark: 'Ki', briefTokens: 12_000 },
  cline: { name: 'Cline', mark: 'Cl', briefTokens: 12_000 },
  continue: { name: 'Continue', mark: 'Cn', briefTokens: 12_000 },
  droid: { name: 'Droid', mark: 'Dr', briefTokens: 20_000 },
  cursor: { name: 'Cursor', mark: 'Cu', briefTokens: 12_000 },
  aider: { name: 'Aider', mark: 'Ai', briefTokens: 8_000 },
};

const LABELS = {
  ...WITH_SESSIONS,
  antigravity: { name: 'Antigravity', mark: 'Ag', briefTokens: 40_000 },
  vscode: { name: 'VS Code', mark: 'VS', briefTokens: 12_000 },
};

/** An agent whose sessions we read. */
export type AgentId = keyof typeof WITH_SESSIONS;
/** Any agent that we can hand off to and hook. */
export type TargetId = keyof typeof LABELS;

export const AGENT_IDS = Object.keys(WITH_SESSIONS) as readonly AgentId[];
export const TARGET_IDS = Object.keys(LABELS) as readonly TargetId[];
export const AGENT_NAMES = Object.fromEntries(TARGET_IDS.map((id) => [id, LABELS[id].name])) as Record<
  TargetId,
  string
>;

export function labelOf<Id extends TargetId>(id: Id): AgentLabel & { id: Id } {
  return { id, ...LABELS[id] };
}

/** The agent that comes with the app. Picky runs on it, and so does a Pickle for which no other was chosen. */
export const BUNDLED_AGENT: AgentId = 'pi';
