// The commands of agents' terminals that a card carries out itself. The host does `/compact` and `/name`.
// The agent's or the person's own command of the same name comes first, unless `isForCard` says otherwise.
import { type Phrase, phrase, Refusal, t } from '../../../electron/api/language.ts';
import { can, obstacleTo, type PickleAction } from '../../../electron/api/model/availability.ts';
import type { Mode, PickleSummary } from '../../../electron/api/model/pickle.ts';
import { call, desk } from '../../host/bridge.ts';
import { announce } from '../../ui/flash.tsx';
import { id, pickRewind, useCard } from './card-store.ts';
import { choiceNamed } from './choice-named.ts';

export interface CardCommand {
  /** The first is the one that is suggested. */
  names: string[];
  description: string;
  /** It is refused where this action is. */
  needs?: PickleAction;
  /** The agent has nothing for it to choose from. */
  isLacking?: boolean;
  takesWords?: boolean;
  run: (words: string, pickle: PickleSummary) => Promise<unknown>;
}

export type Picker = 'model' | 'thinking' | 'mode';

/** With no words, the picker in the header opens. */
function chooser<Choice extends Mode>(
  picker: Picker,
  offered: () => Choice[] | Promise<Choice[]>,
  choose: (choice: Choice) => Promise<unknown>,
): Pick<CardCommand, 'needs' | 'takesWords' | 'run'> {
  const run = async (words: string): Promise<void> => {
    const trigger = document.querySelector<HTMLElement>(`[data-picker=${picker}]`);
    if (!trigger) throw new Refusal('This agent offers no such choice.');
    if (!words) {
      trigger.click();
      return;
    }
    const choice = choiceNamed(words, await offered());
    await choose(choice);
    announce(phrase('Switched to {{name}}', { name: choice.name }));
  };
  return { needs: 'configure', takesWords: true, run };
}

async function startOver(): Promise<void> {
  await call('startOver', { id });
  announce(phrase('Cleared. The earlier conversation is archived.'));
}

async function startBeside(_words: string, { role, cwd, agent }: PickleSummary): Promise<void> {
  if (role === 'main') return startOver();
  const fresh = await call('create', { cwd, agent });
  await call('open', { id: fresh.id });
}

export async function duplicate(): Promise<void> {
  await call('open', { id: (await call('duplicate', { id })).id });
}

async function copyLastReply(): Promise<void> {
  const reply = useCard.getState().rows.findLast((row) => row.kind === 'assistant');
  if (reply?.kind !== 'assistant') throw new Refusal('There is no reply to copy.');
  await desk('copy', { text: reply.text });
  announce(phrase('Copied'));
}

function cardCommands(): CardCommand[] {
  const { card } = useCard.getState();
  return [
    {
      names: ['model', 'models'],
      description: t('Choose the model, or name one'),
      ...chooser(
        'model',
        async () =>
          (await call('models', { id })).map((model) => ({
            ...model,
            model,
            id: `${model.provider}/${model.id}`,
          })),
        ({ model }) => call('setModel', { id, provider: model.provider, modelId: model.id }),
      ),
    },
    {
      names: ['thinking', 'effort'],
      description: t('Choose the thinking level'),
      isLacking: !card?.thinkingLevels[1],
      ...chooser(
        'thinking',
        () => card?.thinkingLevels.map((level) => ({ id: level, name: level })) ?? [],
        (level) => call('setThinkingLevel', { id, level: level.id }),
      ),
    },
    {
      names: ['mode', 'permissions', 'approvals'],
      description: t('Choose the mode'),
      isLacking: !card?.modes[1],
      ...chooser(
        'mode',
        () => card?.modes ?? [],
        (mode) => call('setMode', { id, mode: mode.id }),
      ),
    },
    { names: ['new'], description: t('Start another Pickle in this folder'), run: startBeside },
    {
      names: ['clear', 'reset'],
      description: t('Start afresh in this card'),
      needs: 'retry',
      run: startOver,
    },
    {
      names: ['tree', 'rewind'],
      description: t('Rewind to an earlier message'),
      needs: 'rewind',
      run: () => call('history', { id }).then(() => pickRewind(true)),
    },
    {
      names: ['fork', 'clone'],
      description: t('Duplicate this Pickle'),
      needs: 'duplicate',
      run: duplicate,
    },
    { names: ['copy'], description: t('Copy the last reply'), run: copyLastReply },
    {
      names: ['resume', 'sessions'],
      description: t('Find a past session'),
      run: () => desk('openHub', { page: 'sessions' }),
    },
    {
      names: ['login'],
      description: t('Log in to the agent, in a terminal'),
      run: (_words, { agent }) => desk('logInInTerminal', { agent }),
    },
    {
      names: ['settings'],
      description: t('Open Settings'),
      run: () => desk('openHub', { page: 'settings' }),
    },
    { names: ['quit', 'exit'], description: t('Close the card'), run: () => desk('closeWindow', {}) },
  ];
}

export function commandNamed(name: string): CardCommand | undefined {
  return cardCommands().find(({ names }) => names.includes(name));
}

/** All but those that the agent lacks. One that has to wait says why when it is tried. */
export function suggestedCommands(pickle: PickleSummary): CardCommand[] {
  const atRest = { ...pickle, status: 'idle', file: '', elsewhere: false, driven: true } as const;
  return cardCommands().filter(({ needs, isLacking }) => !isLacking && (!needs || can(needs, atRest)));
}

export function obstacleToCommand(
  { needs, takesWords }: CardCommand,
  words: string,
  pickle: PickleSummary,
): Phrase | null {
  if (words && !takesWords)
    return phrase('That command takes no words. To send this as a message, put a space before it.');
  return needs ? obstacleTo(needs, pickle) : null;
}
