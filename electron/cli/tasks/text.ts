// `receipt` and `gain` for a terminal.
import { relative } from 'node:path';
import type { CommandCheckpoint } from '../../api/model/checkpoints.ts';
import { t } from '../../api/language.ts';
import { periodLabels, progressLabel, verdictLabel } from '../../api/wording/task-words.ts';
import type { DaySavings, Gain, Receipt, Saving, Savings } from '../../api/model/tasks.ts';
import { tokenCount } from '../../api/wording/words.ts';
import { oneLine } from '../kit/output.ts';
import { tableLines } from '../kit/table.ts';

const BAR_WIDTH = 40;

export interface GainSections {
  graph?: true;
  daily?: true;
  history?: true;
}

function section(title: string, lines: string[]): string[] {
  return lines.length ? [[title, ...lines.map((line) => `  ${line}`)].join('\n')] : [];
}

function commandLines(commands: CommandCheckpoint[]): string[] {
  return tableLines(
    commands.map(({ status, exitCode, command, workspace, cwd }) => {
      const folder = relative(workspace, cwd);
      return [
        exitCode ? `${status} (${exitCode})` : status,
        oneLine(folder ? t('{{command}} (in {{folder}})', { command, folder }) : command),
      ];
    }),
  );
}

export function receiptText(
  { workspace, progress, git, done, unfinished, openCommands, commands }: Receipt,
  isLinked: boolean,
  onlyWorkflow?: string,
): string {
  const noTasks = onlyWorkflow
    ? t('No tasks in the workflow “{{name}}”.', { name: oneLine(onlyWorkflow) })
    : isLinked
      ? t('No tasks.')
      : t('No tasks. Agents save them once “pickle init AGENT” has been run.');
  const leftOut = progress.total - done.length - unfinished.length;
  const summary = [
    workspace,
    progress.total ? progressLabel(progress) : noTasks,
    git
      ? t('Files changed in the working tree: {{total}}', { total: git.changedFiles })
      : t('Not a git work tree, so no file can be checked.'),
    ...(leftOut > 0 ? [t('Tasks not listed: {{total}}', { total: leftOut })] : []),
  ];
  const doneLines = done.flatMap(({ id, workflow, title, verdict, note, files }) => [
    oneLine(`#${id} ${verdict}: ${title} (${workflow})`),
    `    ${oneLine(note)}`,
    ...files.map((file) => `    ${oneLine(file.path)}: ${verdictLabel(file.verdict)}`),
  ]);
  const openLines = unfinished.flatMap(({ id, workflow, title, status, note }) => [
    oneLine(`#${id} ${status}: ${title} (${workflow})`),
    ...(note ? [`    ${oneLine(note)}`] : []),
  ]);
  return [
    summary.join('\n'),
    ...section(t('Done'), doneLines),
    ...section(t('Unfinished'), openLines),
    ...section(t('Commands'), commandLines([...openCommands, ...commands])),
    ...section(t('Changed, but claimed by no task'), (git?.unclaimedFiles ?? []).map(oneLine)),
  ].join('\n\n');
}

function savingsTable(rows: [string, Savings][]): string[] {
  const cell = ({ tokens, recoveries }: Saving): string => `${tokenCount(tokens)} (${recoveries})`;
  const lines = rows.map(([label, { hook, workflow, total }]) => [
    label,
    cell(hook),
    cell(workflow),
    cell(total),
  ]);
  return rows.length ? tableLines([['', t('Hooks'), t('Workflows'), t('Total')], ...lines]) : [];
}

function graphLines(days: DaySavings[]): string[] {
  const top = Math.max(1, ...days.map(({ total }) => total.tokens));
  const width = ({ tokens }: Saving): number => Math.ceil((tokens / top) * BAR_WIDTH);
  return days.map(({ day, hook, total }) => {
    const bar = '#'.repeat(width(hook)).padEnd(width(total), '=');
    return `${day} |${bar}${total.recoveries ? ` ${tokenCount(total.tokens)}` : ''}`;
  });
}

export function gainText(gain: Gain, shown: GainSections): string {
  const history = gain.history.map(({ at, source, agent, items, tokens, workspace }) => [
    at,
    source,
    oneLine(agent ?? '-'),
    String(items),
    tokenCount(tokens),
    gain.workspace === null ? oneLine(workspace) : '',
  ]);
  const historyHead = [t('When'), t('Source'), t('Agent'), t('Items'), t('Tokens'), ''];
  return [
    gain.workspace ?? t('Every workspace'),
    ...section(
      t('Estimated tokens saved (recoveries)'),
      savingsTable(periodLabels().map(([period, label]) => [label, gain.periods[period]])),
    ),
    ...(history.length ? [] : [t('Nothing has been recovered yet.')]),
    ...section(t('Last 30 days (# hooks, = workflows)'), shown.graph ? graphLines(gain.graph) : []),
    ...section(t('By day'), shown.daily ? savingsTable(gain.daily.map((day) => [day.day, day])) : []),
    ...section(
      t('Latest recoveries'),
      shown.history && history.length ? tableLines([historyHead, ...history]) : [],
    ),
    ...section(t('Assumptions'), gain.assumptions),
  ].join('\n\n');
}
