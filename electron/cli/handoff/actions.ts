// A session's actions in the terminal, to read their numbers or to choose among them.
import { Refusal, t } from '../../api/language.ts';
import { excerpt } from '../../api/wording/words.ts';
import { type Action, pathWithin, type WorkingState } from '../../handoff/state/working-state.ts';

export function actionLine(
  { index, tool, command, paths, outcome, mark }: Action,
  cwd: string | null,
): string {
  const subject = command ?? paths.map((path) => pathWithin(cwd, path)).join(', ');
  return `${index}  ${excerpt(`${tool} ${subject}`, 70)}  (${outcome}${mark ? `, ${mark}` : ''})`;
}

export async function chooseExclusions(
  { actions, session }: WorkingState,
  excluded: readonly number[],
): Promise<number[]> {
  if (!process.stdin.isTTY)
    throw new Refusal('Choosing actions needs a terminal. Use --exclude-actions instead.');
  if (actions.length === 0) return [];
  const { multiselect } = await import('@clack/prompts');
  const chosen = await multiselect({
    message: t('Which actions should the brief leave out?'),
    options: actions.map((action) => ({ value: action.index, label: actionLine(action, session.cwd) })),
    initialValues: [...excluded],
    required: false,
    maxItems: 15,
    output: process.stderr,
  });
  if (!Array.isArray(chosen)) throw new Refusal('Cancelled. Nothing was written.');
  return chosen;
}
