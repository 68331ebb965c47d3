// What a stretch of steps came to. "Tests pass" is said only on evidence, since people act on it.
import { actionsOf, filesChanged } from '../../agents/kit/describe.ts';
import type { ActionRow, Row } from '../../api/model/session.ts';
import { stretchesOf, type Work } from '../../api/model/steps.ts';
import { commandOutcome } from '../../base/commands/command-outcome.ts';
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';

const NAMES_TESTS = /\b(tests?|pytest|unittest|vitest|jest|mocha|rspec|phpunit|ctest|nextest|bats)\b/;
/** They change how a run reports, and not what it runs. */
const IDLE_WORD = /^(-v+|-q|--verbose|-(count|timeout)(=.*)?|\d+[sm]?|run|--)$/;
/** The call came back before its tests did. */
const IN_BACKGROUND = /^Command .{0,80}\bbackground\b/;
/** No test reads these. */
const PROSE = /\.(md|mdx|rst)$/i;

/** It ran the same tests or more: it narrows them by no word that the other lacks. */
function covers(later: string[], earlier: string[]): boolean {
  return later.every((word) => earlier.includes(word) || word === './...' || IDLE_WORD.test(word));
}

function testsOf(calls: ActionRow[]): Work['tests'] {
  let verdict: Work['tests'] = null;
  let failing: string[][] = [];
  for (const call of calls) {
    const { command = '', outcome, output = '' } = call;
    if (filesChanged([call]).some((file) => !PROSE.test(file))) verdict = null;
    if (!NAMES_TESTS.test(command)) continue;
    const checks = stepsOf(command).flatMap(({ bare }) => (doesWork(bare) && isCheck(bare) ? [bare] : []));
    const runs = checks.filter((words) => NAMES_TESTS.test(words.slice(0, 3).join(' ')));
    if (runs.length === 0) continue;
    const hasEnded = (outcome === 'ok' || outcome === 'failed') && !IN_BACKGROUND.test(output);
    const result = hasEnded ? commandOutcome(command, outcome, output) : 'unknown';
    if (result === 'failed') failing.push(...runs);
    if (result === 'ok') failing = failing.filter((earlier) => !runs.some((run) => covers(run, earlier)));
    // Beside a linter or a build, the failure may be theirs.
    if (result === 'failed') verdict = runs.length === checks.length ? 'fail' : null;
    else verdict = result === 'ok' && failing.length === 0 ? 'pass' : null;
  }
  return verdict;
}

export function workAround(rows: readonly Row[], rowId: string): Work | null {
  const at = rows.findLastIndex(({ id }) => id === rowId);
  const stretch = stretchesOf(rows).find(({ start, end }) => start <= at && at < end);
  if (!stretch) return null;
  const calls = actionsOf(rows.slice(stretch.start, stretch.end));
  return { calls: calls.length, files: filesChanged(calls).length, tests: testsOf(calls) };
}
