// Which commands failed, and have not passed since in the same folder.
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { absolutePath } from '../../agents/kit/rows.ts';
import { type Step, stepsOf } from '../../base/commands/shell-steps.ts';
import type { Action } from '../state/working-state.ts';

/** These fail to say “no”, and nothing is broken. */
const PROBE = /^(?:[ef]?grep|rg|ls|cat|which|command|test|\[\[?|diff|find|stat)$/;

/** What a line is run for: its checks or, without any, all that does work. */
function subjectsOf(steps: Step[]): Step[] {
  const work = steps.filter(({ bare, isAlternative }) => doesWork(bare) && !isAlternative);
  const checks = work.filter(({ bare }) => isCheck(bare));
  return checks.length > 0 ? checks : work;
}

function isProbe(steps: Step[]): boolean {
  const runs = (programs: RegExp): boolean =>
    steps.some(({ bare: [program = ''] }) => programs.test(program));
  return subjectsOf(steps).length === 0 && runs(PROBE) && !runs(/^(?:exit|false)$/);
}

/** The latest run of each, latest first. */
export function openFailures(actions: Action[], cwd: string | null): Action[] {
  const keyOf = ({ moves, bare }: Step): string => {
    const folder = moves.reduce((from, to) => absolutePath(from, to), cwd ?? '.');
    return `${folder.replace(/[\\/]$/, '')}\0${bare.join(' ')}`;
  };
  const passed = new Set<string>();
  const settled = new Set<string>();
  return actions.toReversed().filter(({ command, outcome, inconclusive }) => {
    if (!command || (outcome !== 'ok' && outcome !== 'failed')) return false;
    const steps = stepsOf(command);
    const subjects = subjectsOf(steps);
    if (outcome === 'ok' || inconclusive) {
      // The very line that once showed a failure shows none now.
      settled.add(command);
      if (!inconclusive)
        for (const step of steps)
          if (step.isVouchedFor || (subjects.includes(step) && isCheck(step.bare))) passed.add(keyOf(step));
      return false;
    }
    const keys = (subjects.length > 0 ? subjects : steps).map(keyOf);
    const isOpen = !settled.has(command) && !settled.has(keys.join('\n')) && !isProbe(steps);
    settled.add(keys.join('\n'));
    return isOpen && (keys.length === 0 || !keys.every((key) => passed.has(key)));
  });
}
