import { ArrowUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { can } from '../../../electron/api/model/availability.ts';
import { t } from '../../../electron/api/language.ts';
import { PICKY } from '../../../electron/api/settings/routing.ts';
import { docked } from '../../../electron/api/methods/snapshot.ts';
import { Attachments } from '../../input/attachments.tsx';
import { type FileTaker, takePastedFiles, takesDrops } from '../../input/given-files.ts';
import { call, desk } from '../../host/bridge.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { IconButton, PickleGlyph, Select } from '../../ui/controls.tsx';
import { cancelDictation, useDictation } from '../../input/dictation-store.ts';
import { DictationLine, MicrophoneButton } from '../../input/dictation.tsx';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { isComposing, optionKey } from '../../host/keys.ts';
import { ScreenshotButton } from '../../input/screenshot-button.tsx';
import { dragWindow } from '../../host/window-drag.ts';
import { useWindowEvent } from '../../ui/use-window-event.ts';
import {
  addImage,
  addWords,
  close,
  editDraft,
  isBlank,
  pickRecipient,
  recipientIn,
  submit,
  useQuick,
} from './quick-store.ts';
import './quick-input.css';

const DRAFT: FileTaker = { image: addImage, text: addWords };

function useRecipients(): { id: string; title: string }[] {
  const pickles = useHost((host) => host.pickles);
  const recipient = useQuick(recipientIn);
  const reachable = docked(pickles).filter((pickle) => can('send', pickle));
  // One that has just been archived is still named, so that nothing goes elsewhere unseen.
  const gone = pickles.filter((pickle) => pickle.id === recipient && !reachable.includes(pickle));
  return [{ id: PICKY, title: 'Picky' }, ...reachable, ...gone];
}

export function QuickInput(): ReactNode {
  const { text, images, voiceOnly, sending } = useQuick();
  const recipient = useQuick(recipientIn);
  const recipients = useRecipients();
  const panel = useRef<HTMLElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const name = recipients.find(({ id }) => id === recipient)?.title ?? '';

  useEffect(() => {
    const sizes = new ResizeObserver(
      () => void desk('quickHeight', { height: panel.current?.offsetHeight ?? 1 }),
    );
    if (panel.current) sizes.observe(panel.current);
    return () => sizes.disconnect();
  }, []);
  useWindowEvent('focus', () => field.current?.focus());

  const onKey = (event: KeyboardEvent): void => {
    const { key, altKey, shiftKey, target } = event;
    if (isComposing(event)) return;
    if (key === 'Escape') {
      if (useDictation.getState().phase === 'off' || voiceOnly) close();
      else cancelDictation();
    } else if (altKey && (key === 'ArrowDown' || key === 'ArrowUp')) {
      const index = recipients.findIndex(({ id }) => id === recipient) + (key === 'ArrowDown' ? 1 : -1);
      pickRecipient(recipients.at(index % recipients.length)?.id ?? PICKY);
    } else if (key === 'Enter' && !shiftKey && target === field.current) {
      showOutcome(submit());
    } else {
      return;
    }
    event.preventDefault();
  };

  return (
    <main
      ref={panel}
      className="panel quick-input"
      aria-label={t('Quick Input')}
      onKeyDown={onKey}
      {...takesDrops(DRAFT)}
    >
      <header
        onPointerDown={(press) => !(press.target instanceof HTMLSelectElement) && dragWindow(press, 'move')}
      >
        <PickleGlyph size={14} />
        <Select
          className=""
          aria-label={t('Recipient')}
          value={recipient}
          options={recipients.map(({ id, title }) => [id, t('To {{title}}', { title })])}
          onChange={pickRecipient}
        />
        <span className="spacer" />
        {recipients.length > 1 && !voiceOnly && (
          <span className="muted">{t('{{key}} to switch', { key: optionKey('↑↓') })}</span>
        )}
      </header>
      <DictationLine onWords={addWords} />
      {!voiceOnly && (
        <>
          <Attachments
            images={images}
            onChange={(change) => editDraft({ images: change(useQuick.getState().images) })}
          />
          <div className="quick-line">
            <textarea
              {...CARET_HOME}
              ref={field}
              rows={1}
              autoFocus
              readOnly={sending}
              value={text}
              aria-label={t('Message')}
              placeholder={t('Ask {{name}}', { name })}
              onChange={({ target }) => {
                // The agent starts while the rest is typed.
                if (!text) call('warm', { id: recipient }).catch(() => undefined);
                editDraft({ text: target.value });
              }}
              onPaste={(paste) => takePastedFiles(paste, DRAFT)}
            />
            <ScreenshotButton onImage={addImage} />
            <MicrophoneButton onWords={addWords} />
            <IconButton
              icon={ArrowUp}
              className="send"
              label={t('Send')}
              disabled={isBlank({ text, images })}
              onClick={() => showOutcome(submit())}
            />
          </div>
        </>
      )}
      <FlashLine />
    </main>
  );
}
