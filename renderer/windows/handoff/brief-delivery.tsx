import { type ReactNode, useState } from 'react';
import type { BriefRequest } from '../../../electron/api/methods/handoff.ts';
import type { TargetInfo } from '../../../electron/api/model/handoff.ts';
import { phrase, t } from '../../../electron/api/language.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { call, desk, inBrowser } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { announce, showOutcome, dismissFlash } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { useAgents } from '../../host/use-agents.ts';

interface DeliveryProps {
  request: BriefRequest;
  /** Absent until the preview matches the request. */
  text: string | undefined;
  target: TargetInfo | undefined;
}

export function BriefDelivery({ request, text, target }: DeliveryProps): ReactNode {
  const home = useHost((host) => host.shared.home);
  const usual = useHost((host) => host.shared.settings.newPickle.agent);
  const drivable = useAgents();
  const agent =
    drivable.find((id) => id === target?.id) ?? drivable.find((id) => id === usual) ?? BUNDLED_AGENT;
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState('');
  const press = (deliver: (brief: string) => Promise<void>): { disabled: boolean; onClick: () => void } => ({
    disabled: text === undefined,
    onClick() {
      if (busy || text === undefined) return;
      setBusy(true);
      setOutcome('');
      dismissFlash();
      showOutcome(deliver(text).finally(() => setBusy(false)));
    },
  });

  async function copy(brief: string): Promise<void> {
    await desk('copy', { text: brief });
    announce(phrase('Copied to the clipboard.'));
  }

  async function save(): Promise<void> {
    const { file } = await call('saveHandoff', request);
    setOutcome(t('Saved to {{file}}', { file: homeRelative(file, home) }));
  }

  async function launch({ id, name }: TargetInfo): Promise<void> {
    const { pointer } = await call('launchHandoff', { ...request, target: id });
    setOutcome(
      pointer
        ? t('Start a chat in {{name}}. {{file}} points it to the brief for half an hour.', {
            name,
            file: homeRelative(pointer, home),
          })
        : t('{{name}} is starting in a new terminal.', { name }),
    );
  }

  async function continueInPickle(brief: string): Promise<void> {
    const { id } = await call('continueInPickle', { id: request.id, brief, agent });
    await call('open', { id });
    await desk('closeWindow', {});
  }

  return (
    <footer className="brief-delivery" aria-busy={busy}>
      <p className="muted plain-text" role="status">
        {outcome}
      </p>
      <Button look={inBrowser ? 'primary' : 'plain'} {...press(copy)}>
        {t('Copy')}
      </Button>
      {!inBrowser && (
        <>
          <Button {...press(save)}>{t('Save')}</Button>
          {target?.installed ? (
            <Button {...press(() => launch(target))}>{t('Launch {{name}}', { name: target.name })}</Button>
          ) : (
            <Button disabled title={t('Choose a target that is installed.')}>
              {t('Launch')}
            </Button>
          )}
          <Button look="primary" {...press(continueInPickle)}>
            {t('Continue in a Pickle with {{agent}}', { agent: AGENT_NAMES[agent] })}
          </Button>
        </>
      )}
    </footer>
  );
}
