// How tiles are grouped, and so the order in which they are shown.
import { t } from '../language.ts';
import type { PickleSummary } from './pickle.ts';

export const MAX_GROUP_CHARS = 40;

export interface TileGroup {
  /** What the settings know it by. */
  key: string;
  name: string;
  /** The person named it. */
  own: boolean;
  folded: boolean;
  pickles: PickleSummary[];
}

export interface Grouping {
  groupByProject: boolean;
  foldedGroups: readonly string[];
}

/** Its folder's name, with as many folders above as tell it from the other projects. */
export function projectName(project: string, all: readonly string[]): string {
  const tail = (path: string, depth: number): string =>
    path.split(/[\\/]/).filter(Boolean).slice(-depth).join('/');
  const others = all.filter((other) => tail(other, Infinity) !== tail(project, Infinity));
  let depth = 1;
  while (others.some((other) => tail(other, depth) === tail(project, depth))) depth++;
  return tail(project, depth) || project || t('Other');
}

/** The person's groups and then the projects, by name, so that none moves as Pickles come and go. */
export function groupsOf(
  pickles: readonly PickleSummary[],
  { groupByProject, foldedGroups }: Grouping,
): TileGroup[] {
  const tiles = pickles
    .filter(({ archived, role }) => !archived && role === 'pickle')
    .sort((a, b) => a.position - b.position);
  const projects = [...new Set(tiles.map(({ project }) => project))];
  const keyOf = ({ group, project }: PickleSummary): string =>
    group ? `group:${group}` : `project:${groupByProject ? project : ''}`;
  const keyed = [...Map.groupBy(tiles, keyOf)];
  return keyed
    .map(([key, members]) => {
      const { group, project } = members[0] as PickleSummary;
      const name = group ?? projectName(groupByProject ? project : '', projects);
      return { key, name, own: group !== null, folded: foldedGroups.includes(key), pickles: members };
    })
    .sort((a, b) => Number(b.own) - Number(a.own) || a.name.localeCompare(b.name));
}

/** The names of the person's own groups. */
export function ownGroups(groups: readonly TileGroup[]): string[] {
  return groups.flatMap(({ own, name }) => (own ? name : []));
}

/** The `foldedGroups` after a click on that group. Groups that are gone are forgotten. */
export function afterFolding(groups: readonly TileGroup[], key: string): string[] {
  return groups.filter((group) => group.folded !== (group.key === key)).map((group) => group.key);
}
