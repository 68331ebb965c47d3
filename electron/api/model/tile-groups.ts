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
  /** A dock with one project needs no heading. */
  headed: boolean;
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
  tiles: readonly PickleSummary[],
  { groupByProject, foldedGroups }: Grouping,
): TileGroup[] {
  const projects = [...new Set(tiles.map(({ project }) => project))];
  const keyOf = ({ group, project }: PickleSummary): string =>
    group ? `group:${group}` : `project:${groupByProject ? project : ''}`;
  const keyed = [...Map.groupBy(tiles, keyOf)];
  return keyed
    .map(([key, members]) => {
      const { group, project } = members[0] as PickleSummary;
      const name = group ?? projectName(groupByProject ? project : '', projects);
      const own = group !== null;
      const headed = own || keyed.length > 1;
      return { key, name, own, headed, folded: headed && foldedGroups.includes(key), pickles: members };
    })
    .sort((a, b) => Number(b.own) - Number(a.own) || a.name.localeCompare(b.name));
}

/** The tiles that are not folded away, in order. */
export function tilesOf(groups: readonly TileGroup[]): PickleSummary[] {
  return groups.flatMap(({ folded, pickles }) => (folded ? [] : pickles));
}

/** The ids of a group's tiles, with one of them at another place. */
export function movedTo(pickles: readonly PickleSummary[], id: string, index: number): string[] {
  const others = pickles.flatMap((pickle) => (pickle.id === id ? [] : pickle.id));
  return others.toSpliced(Math.max(0, index), 0, id);
}

/** The `foldedGroups` after a click on that group. Groups that are gone are forgotten. */
export function afterFolding(groups: readonly TileGroup[], key: string): string[] {
  return groups.filter((group) => group.folded !== (group.key === key)).map((group) => group.key);
}
