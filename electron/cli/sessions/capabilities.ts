// What works with each agent, taken from the code that does it.
import { dataFolder } from '../../../native/os/data-folder.ts';
import { agentById, DESCRIPTORS } from '../../agents/registry.ts';
import type { TargetId } from '../../api/model/agents.ts';
import type { Capabilities as PickleCapabilities } from '../../api/model/pickle.ts';
import { installScope, partsOf } from '../../checkpoints/install/scope.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { tableLines } from '../kit/table.ts';

export interface Capabilities {
  agent: TargetId;
  name: string;
  /** Its sessions can be listed, searched, watched and handed off. */
  read: boolean;
  /** We can run it in a Pickle. */
  drive: boolean;
  /** What such a Pickle can do. */
  inPickle: PickleCapabilities | null;
  hooks: boolean;
  /** A hook can tell a new session what earlier ones left unfinished. */
  startNote: boolean;
  mcp: boolean;
  /** What `handoff --launch` starts. */
  launch: string;
  /** The default budget of a brief for it. */
  briefTokens: number;
}

const COLUMNS = [
  'agent',
  'read',
  'drive',
  'hooks',
  'startNote',
  'mcp',
  'launch',
  'briefTokens',
  'inPickle',
] as const;

export function allCapabilities(): Capabilities[] {
  const context = { dataFolder: dataFolder(), places: placesOfThisProcess() };
  return Object.values(DESCRIPTORS).map(({ id, name, hooks, launch, briefTokens }) => ({
    agent: id,
    name,
    read: agentById(id) !== undefined,
    drive: agentById(id)?.runner !== undefined,
    inPickle: agentById(id)?.runner?.capabilities ?? null,
    hooks: hooks.read !== undefined,
    startNote: hooks.inject !== undefined,
    mcp: partsOf(hooks, installScope(context, id, null)).includes('mcp'),
    launch: launch[0].program,
    briefTokens,
  }));
}

export function capabilityTable(rows: Capabilities[]): string {
  const cell = (value: Capabilities[keyof Capabilities]): string => {
    if (typeof value === 'boolean') return value ? 'yes' : '-';
    if (typeof value !== 'object') return String(value);
    return (
      Object.entries(value ?? {})
        .flatMap(([name, has]) => (has ? [name] : []))
        .join(',') || '-'
    );
  };
  return tableLines([[...COLUMNS], ...rows.map((row) => COLUMNS.map((column) => cell(row[column])))]).join(
    '\n',
  );
}
