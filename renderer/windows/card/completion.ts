import { useEffect, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { isForCard } from '../../../electron/api/model/draft.ts';
import type { PickleSummary, SlashCommand } from '../../../electron/api/model/pickle.ts';
import { mention } from '../../input/given-files.ts';
import { call } from '../../host/bridge.ts';
import { id } from './card-store.ts';
import { suggestedCommands } from './commands.ts';

export interface Suggestion {
  label: string;
  detail: string;
  /** Replaces the word being typed. */
  insert: string;
}

/** The `/command` or `@file` that ends at the caret. */
export function wordAt(text: string, caret: number): string {
  const before = text.slice(Math.max(0, caret - 300), caret);
  return (
    (caret < 300 ? /^\/[^\s/]*$/.exec(before)?.[0] : undefined) ??
    /(?<=^|\s)@[^\s"]*$/.exec(before)?.[0] ??
    ''
  );
}

function commandsMatching(word: string, theirs: SlashCommand[], pickle: PickleSummary): Suggestion[] {
  const wanted = word.slice(1).toLowerCase();
  const isTheirs = (name: string): boolean => theirs.some((command) => command.name === name);
  const ours = [
    ...(pickle.capabilities?.compact
      ? [{ name: 'compact', description: t('Compress older context, with optional instructions') }]
      : []),
    { name: 'name', description: t('Rename this Pickle') },
    ...suggestedCommands(pickle).flatMap(({ names, description }) => {
      // Return takes the first suggestion, so any name that is typed in full has to be there.
      const name = names.find((one) => one === wanted) ?? names.find((one) => one.includes(wanted)) ?? '';
      return !name || (isTheirs(name) && !isForCard(`/${name}`)) ? [] : { name, description };
    }),
  ];
  const rank = ({ name }: { name: string }): number =>
    name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2;
  return [...ours, ...theirs.filter(({ name }) => !ours.some((own) => own.name === name))]
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, description }) => ({ label: `/${name}`, detail: description, insert: `/${name} ` }));
}

export function useSuggestions(word: string, pickle: PickleSummary): Suggestion[] {
  const [commands, setCommands] = useState<SlashCommand[]>([]);
  const [files, setFiles] = useState({ word: '', paths: [] as string[] });
  const isCommand = word.startsWith('/');

  // Without suggestions the person can still type, so a failure says nothing here.
  useEffect(() => {
    if (isCommand) call('slashCommands', { id }).then(setCommands, () => undefined);
  }, [isCommand]);
  useEffect(() => {
    let wanted = word.startsWith('@');
    if (wanted)
      call('findFiles', { id, query: word.slice(1) }).then(
        (paths) => wanted && setFiles({ word, paths }),
        () => undefined,
      );
    return () => {
      wanted = false;
    };
  }, [word]);

  if (isCommand) return commandsMatching(word, commands, pickle);
  // Until the answer comes, only those earlier paths that still match may be chosen.
  const query = word.slice(1).toLowerCase();
  const paths =
    word === files.word ? files.paths : files.paths.filter((path) => path.toLowerCase().includes(query));
  return word ? paths.map((path) => ({ label: path, detail: '', insert: `${mention(path)} ` })) : [];
}
