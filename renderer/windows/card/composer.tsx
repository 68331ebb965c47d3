import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { can } from '../../../electron/api/model/availability.ts';
import { parseComposer, slashWordOf } from '../../../electron/api/model/draft.ts';
import { t } from '../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { Attachments } from '../../input/attachments.tsx';
import { type FileTaker, takePastedFiles } from '../../input/given-files.ts';
import { call } from '../../host/bridge.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { DictationLine, MicrophoneButton } from '../../input/dictation.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { PathText } from '../../ui/path-text.tsx';
import { isComposing, optionKey } from '../../host/keys.ts';
import { ScreenshotButton } from '../../input/screenshot-button.tsx';
import { id } from './card-store.ts';
import { type Suggestion, useSuggestions, wordAt } from './completion.ts';
import { editDraft, sendDraft, submitDraft, useDraft, useStray } from './draft-store.ts';
import { isRecalled, recall } from './recall.ts';

function composerField(): HTMLTextAreaElement | null {
  return document.querySelector('.composer textarea');
}

/** As typing does, so that Undo still works. */
function typeText(text: string): void {
  composerField()?.focus();
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else joins the undo history
  document.execCommand('insertText', false, text);
}

function typeWords(words: string): void {
  const before = useDraft.getState().text.slice(0, composerField()?.selectionStart);
  typeText(/\S$/.test(before) ? ` ${words}` : words);
}

function attachImage(imageId: string): void {
  editDraft({ images: [...useDraft.getState().images, imageId] });
}

export function composerIn(cwd: string): FileTaker {
  return { cwd, image: attachImage, text: typeText };
}

function placeholderFor({ status, elsewhere, driven, agent, capabilities }: PickleSummary): string {
  if (!driven && !elsewhere) return t('Send to continue this session here');
  if (status === 'compacting') return t('Queue for after compaction');
  if (elsewhere) return t('Queue until the session is free');
  if (status === 'running' || status === 'waiting')
    return capabilities?.steer
      ? t('Steer, or {{key}} to follow up', { key: optionKey('↩') })
      : t('Queue for after this turn');
  const values = { agent: AGENT_NAMES[agent] };
  return capabilities?.shell
    ? t('Message {{agent}}, / commands, @ files, ! shell', values)
    : t('Message {{agent}}, / commands, @ files', values);
}

/** What sending would do, or why it would be refused. */
function Hint({ pickle: { agent, capabilities } }: { pickle: PickleSummary }): ReactNode {
  const { text, images } = useDraft();
  const typed = parseComposer(text);
  const isStray = useStray((stray) => stray.text === text);
  const values = { agent: AGENT_NAMES[agent] };
  const hint = (words: string, isRefused = false): ReactNode => (
    <p className="composer-hint" data-refused={isRefused}>
      {words}
    </p>
  );
  if (images.length > 0 && !capabilities?.images) return hint(t('{{agent}} takes no images.', values), true);
  if (isStray) {
    return (
      <p className="composer-hint" data-refused role="alert">
        {t('Not sent: /{{name}} is no command that is known here.', { name: slashWordOf(text)?.name ?? '' })}
        <Button look="link" onClick={() => showOutcome(sendDraft())}>
          {t('Send anyway')}
        </Button>
      </p>
    );
  }
  if (typed.kind !== 'shell') return null;
  if (!capabilities?.shell)
    return hint(t('{{agent}} runs no shell commands for other programs.', values), true);
  return hint(
    typed.hidden
      ? t('Shell command. {{agent}} does not see its output.', values)
      : t('Shell command. {{agent}} sees its output.', values),
  );
}

function Suggestions({
  items,
  chosen,
  onAccept,
}: {
  items: Suggestion[];
  chosen: number;
  onAccept: (item: Suggestion) => void;
}): ReactNode {
  return (
    <ul id="suggestions" className="suggestions" role="listbox" tabIndex={0} aria-label={t('Suggestions')}>
      {items.map((item, index) => (
        <li
          key={item.label}
          id={`suggestion-${index}`}
          role="option"
          aria-selected={index === chosen}
          ref={
            index === chosen
              ? (element) => {
                  element?.scrollIntoView({ block: 'nearest' });
                }
              : undefined
          }
          onMouseDown={(press) => {
            press.preventDefault();
            onAccept(item);
          }}
        >
          <PathText className="mono">{item.label}</PathText>
          <span className="muted truncate">{item.detail}</span>
        </li>
      ))}
    </ul>
  );
}

export function Composer({ pickle }: { pickle: PickleSummary }): ReactNode {
  const { text, images, seenInserts } = useDraft();
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [choice, setChoice] = useState({ word: '', index: 0, dismissed: false });
  const word = wordAt(text, caret);
  const suggestions = useSuggestions(word, pickle);
  const open = suggestions.length > 0 && !isRecalled(text) && !(choice.word === word && choice.dismissed);
  const chosen = choice.word === word ? Math.min(choice.index, suggestions.length - 1) : 0;
  const typed = parseComposer(text);

  // On opening, and whenever text comes back into it.
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [seenInserts]);

  const accept = ({ insert }: Suggestion): void => {
    field.current?.setSelectionRange(caret - word.length, caret);
    typeText(insert);
  };

  const actionFor = ({
    key,
    altKey,
    shiftKey,
    metaKey,
    ctrlKey,
  }: KeyboardEvent): (() => void) | undefined => {
    const suggestion = open && !altKey && !shiftKey ? suggestions[chosen] : undefined;
    if (suggestion) {
      const step = (by: number) => (): void =>
        setChoice({ word, index: (chosen + by + suggestions.length) % suggestions.length, dismissed: false });
      if (key === 'ArrowDown' || key === 'ArrowUp') return step(key === 'ArrowDown' ? 1 : -1);
      if (key === 'Escape') return () => setChoice({ word, index: 0, dismissed: true });
      if (key === 'Tab' || (key === 'Enter' && suggestion.insert.trim() !== word))
        return () => accept(suggestion);
    }
    if (key === 'Enter' && !shiftKey)
      return () => showOutcome(submitDraft(pickle, altKey ? 'followUp' : undefined));
    if (key === 'ArrowUp' && altKey && pickle.queued > 0)
      return () => showOutcome(call('pullBackQueue', { id }));
    // Once the caret has moved into a recalled prompt, the arrows are for editing it.
    const recalls = text === '' || (isRecalled(text) && field.current?.selectionStart === text.length);
    if (!recalls || altKey || shiftKey || metaKey || ctrlKey) return undefined;
    if (key !== 'ArrowUp' && key !== 'ArrowDown') return undefined;
    return () => showOutcome(recall(key === 'ArrowUp' ? 'older' : 'newer'));
  };

  return (
    <div className="composer" data-shell={typed.kind === 'shell'}>
      {open && <Suggestions items={suggestions} chosen={chosen} onAccept={accept} />}
      <Attachments
        images={images}
        onChange={(change) => editDraft({ images: change(useDraft.getState().images) })}
      />
      <DictationLine onWords={typeWords} />
      <div className="composer-line">
        <textarea
          {...CARET_HOME}
          ref={field}
          rows={1}
          value={text}
          aria-label={t('Message')}
          aria-controls={open ? 'suggestions' : undefined}
          aria-activedescendant={open ? `suggestion-${chosen}` : undefined}
          placeholder={placeholderFor(pickle)}
          onChange={({ target }) => {
            editDraft({ text: target.value });
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onFocus={() => document.hasFocus() && pickle.driven && showOutcome(call('warm', { id }))}
          onKeyDown={(event) => {
            const action = isComposing(event) ? undefined : actionFor(event);
            if (action) event.preventDefault();
            action?.();
          }}
          onPaste={(paste) => takePastedFiles(paste, composerIn(pickle.cwd))}
        />
        <ScreenshotButton
          onImage={attachImage}
          obstacle={
            pickle.capabilities?.images
              ? undefined
              : t('{{agent}} takes no images.', { agent: AGENT_NAMES[pickle.agent] })
          }
        />
        <MicrophoneButton onWords={typeWords} />
        {can('stop', pickle) && (
          <IconButton
            icon={Square}
            className="stop"
            label={t('Stop')}
            onClick={() => showOutcome(call('stop', { id }))}
          />
        )}
        <IconButton
          icon={ArrowUp}
          className="send"
          label={t('Send')}
          disabled={!text.trim() && images.length === 0}
          onClick={() => showOutcome(submitDraft(pickle))}
        />
      </div>
      <Hint pickle={pickle} />
    </div>
  );
}
