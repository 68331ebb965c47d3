import { Dialog } from '@base-ui/react/dialog';
import { type ReactNode, useState } from 'react';
import type { AgentLink, CommandMode, LinkResult } from '../../../../electron/api/model/checkpoints.ts';
import { type Phrase, phrase, phraseOf, say, t } from '../../../../electron/api/language.ts';
import { homeRelative } from '../../../../electron/api/wording/words.ts';
import { call } from '../../../host/bridge.ts';
import { Button, Select } from '../../../ui/controls.tsx';
import { announce } from '../../../ui/flash.tsx';
import { useHost } from '../../../host/host-store.ts';

interface LinkDialogProps {
  link: AgentLink;
  remove?: boolean;
  label: string;
  onDone: () => void;
}

function Changes({ preview: { changes, notes } }: { preview: LinkResult }): ReactNode {
  const { home } = useHost().shared;
  const actions = { create: t('New file'), update: t('Changed'), delete: t('Deleted') };
  return (
    <div className="link-changes" tabIndex={0} role="group" aria-label={t('Changes')}>
      {changes.length === 0 && <p className="muted">{t('No file needs a change.')}</p>}
      {notes.map((note, index) => (
        <p key={index}>{say(note)}</p>
      ))}
      {changes.map(({ path, action, diff }) => (
        <div key={path}>
          <p>
            <span className="mono">{homeRelative(path, home)}</span>{' '}
            <span className="muted">{actions[action]}</span>
          </p>
          <pre className="mono" data-removed={diff.startsWith('-')}>
            {diff}
          </pre>
        </div>
      ))}
    </div>
  );
}

/** Shows what linking or unlinking would change, and then does it. */
export function LinkDialog({ link, remove = false, label, onDone }: LinkDialogProps): ReactNode {
  const { agent, project, name } = link;
  const [open, setOpen] = useState(false);
  const [mode, setMode] = useState(link.mode);
  const [preview, setPreview] = useState<LinkResult | null>(null);
  const [failure, setFailure] = useState<Phrase | null>(null);
  const fail = (error: unknown): void => setFailure(phraseOf(error));
  const modes: Record<CommandMode, string> = {
    smart: t('Tests, builds and checks'),
    all: t('Every command'),
    off: t('No commands'),
  };

  function toggle(opening: boolean): void {
    setOpen(opening);
    if (!opening) return;
    setMode(link.mode);
    setPreview(null);
    setFailure(null);
    call('changeAgentLink', { agent, project, remove, dryRun: true }).then(setPreview, fail);
  }

  function confirm(): void {
    call('changeAgentLink', { agent, project, remove, mode })
      .then(() => {
        setOpen(false);
        announce(
          remove
            ? phrase('{{name}} is not linked any more.', { name })
            : phrase('{{name}} is linked.', { name }),
        );
      }, fail)
      .finally(onDone);
  }

  return (
    <Dialog.Root open={open} onOpenChange={toggle}>
      <Dialog.Trigger render={<Button aria-label={`${label} ${name}`} />}>{label}</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog link-dialog">
          <Dialog.Title>
            {remove ? t('Unlink {{name}}?', { name }) : t('Link {{name}}', { name })}
          </Dialog.Title>
          <Dialog.Description className="muted">
            {t('Only these entries change. Each file is backed up first.')}
          </Dialog.Description>
          {preview ? (
            <Changes preview={preview} />
          ) : (
            !failure && <p className="muted">{t('Reading its settings…')}</p>
          )}
          {failure && (
            <p className="link-problem" role="alert">
              {say(failure)}
            </p>
          )}
          <div className="button-row">
            {!remove && link.parts.includes('hooks') && (
              <label className="link-mode">
                {t('Record')}
                <Select
                  value={mode}
                  options={Object.entries(modes) as [CommandMode, string][]}
                  onChange={setMode}
                />
              </label>
            )}
            <Dialog.Close render={<Button />}>{t('Cancel')}</Dialog.Close>
            <Button look={remove ? 'danger' : 'primary'} disabled={!preview} onClick={confirm}>
              {remove ? t('Unlink') : link.state === 'absent' ? t('Link') : t('Apply')}
            </Button>
          </div>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
