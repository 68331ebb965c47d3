import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { Button, IconButton } from '../ui/controls.tsx';
import {
  discardUnheard,
  finishDictation,
  isRecording,
  METER_BARS,
  startDictation,
  transcribeUnheard,
  useDictation,
} from './dictation-store.ts';
import { showOutcome } from '../ui/flash.tsx';
import './dictation.css';

const SHOWN_CHARS = 160;

interface Dictated {
  onWords: (words: string) => void;
}

export function MicrophoneButton({ onWords }: Dictated): ReactNode {
  const recording = useDictation(isRecording);
  const finish = (): void => showOutcome(finishDictation((words) => words && onWords(words)));
  return (
    <IconButton
      icon={Mic}
      label={recording ? t('Finish dictating') : t('Dictate')}
      aria-pressed={recording}
      onClick={() => (recording ? finish() : showOutcome(startDictation(finish)))}
    />
  );
}

export function DictationLine({ onWords }: Dictated): ReactNode {
  const { phase, levels, words, unheard } = useDictation();
  if (phase === 'off') {
    return (
      unheard.length > 0 && (
        <div className="dictation">
          <span className="muted spacer">{t('The recording is kept.')}</span>
          <Button
            look="link"
            onClick={() => showOutcome(transcribeUnheard((heard) => heard && onWords(heard)))}
          >
            {t('Transcribe')}
          </Button>
          <Button look="link" onClick={discardUnheard}>
            {t('Discard')}
          </Button>
        </div>
      )
    );
  }
  const hint = {
    starting: t('Opening the microphone…'),
    listening: t('Listening… Escape cancels.'),
    transcribing: t('Transcribing…'),
  }[phase];
  return (
    <div className="dictation" data-phase={phase}>
      <span
        className="level-meter"
        role="meter"
        aria-label={t('Microphone level')}
        aria-valuenow={Math.round((levels.at(-1) ?? 0) * 100)}
      >
        {Array.from({ length: METER_BARS }, (_, bar) => (
          <i key={bar} style={{ scale: `1 ${Math.max(0.12, levels.at(bar - METER_BARS) ?? 0)}` }} />
        ))}
      </span>
      <span className={words ? 'heard' : 'muted'} role="status">
        {(words.length > SHOWN_CHARS ? words.slice(-SHOWN_CHARS).replace(/^\S*\s/, '… ') : words) || hint}
      </span>
    </div>
  );
}
