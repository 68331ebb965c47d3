// What works with each agent, taken from the code that does it.
import { agentById } from '../../agents/registry.ts';
import type { Site } from '../../agents/kit/hooks/hooks.ts';
import { defaultBudget, TARGET_IDS, TARGET_NAMES, type TargetId } from '../../api/model/handoff.ts';
import { AGENT_HOOKS } from '../../checkpoints/hooks/registry.ts';
import { programOf } from '../../handoff/launch/targets.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { tableLines } from '../kit/table.ts';

export interface Capabilities {
  agent: TargetId;
  name: string;
  /** Its sessions can be listed, searched, watched and handed off. */
  read: boolean;
  /** We can run it in a Pickle. */
  drive: boolean;
  hooks: boolean;
  /** A hook can tell a new session what earlier ones left unfinished. */
  startNote: boolean;
  mcp: boolean;
  /** What `handoff --launch` starts. */
  launch: string;
  /** The default budget of a brief for it. */
  briefTokens: number;
}

const COLUMNS = ['agent', 'read', 'drive', 'hooks', 'startNote', 'mcp', 'launch', 'briefTokens'] as const;

function takesServer(agent: TargetId): boolean {
  // Only the kinds of its pieces matter here, not the commands in them.
  const site: Site = {
    places: placesOfThisProcess(),
    project: null,
    launcher: '',
    env: { PICKLE_HOME: '' },
    hook: () => '',
    pickle: () => '',
  };
  // Pi's extension brings the server with it.
  return agent === 'pi' || AGENT_HOOKS[agent].pieces(site).some(({ part }) => part === 'mcp');
}

export function allCapabilities(): Capabilities[] {
  return TARGET_IDS.map((agent) => ({
    agent,
    name: TARGET_NAMES[agent],
    read: agentById(agent) !== undefined,
    drive: agent === 'pi',
    hooks: AGENT_HOOKS[agent].read !== undefined,
    startNote: AGENT_HOOKS[agent].inject !== undefined,
    mcp: takesServer(agent),
    launch: programOf(agent),
    briefTokens: defaultBudget(agent),
  }));
}

export function capabilityTable(rows: Capabilities[]): string {
  const cell = (value: string | number | boolean): string =>
    typeof value === 'boolean' ? (value ? 'yes' : '-') : String(value);
  return tableLines([[...COLUMNS], ...rows.map((row) => COLUMNS.map((column) => cell(row[column])))]).join(
    '\n',
  );
}
