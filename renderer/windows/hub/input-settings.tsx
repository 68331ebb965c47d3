import { ShieldAlert } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { type InputReport, PERMISSIONS } from '../../../electron/api/methods/desk.ts';
import { phrase, say, t } from '../../../electron/api/language.ts';
import { systemClash } from '../../../electron/api/settings/mac-gestures.ts';
import type { Settings } from '../../../electron/api/settings/settings.ts';
import {
  type Binding,
  DEFAULT_BINDINGS,
  describeAction,
  describeBinding,
  effectiveBinding,
  SHORTCUT_ACTIONS,
  type ShortcutAction,
} from '../../../electron/api/settings/shortcuts.ts';
import { desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, dismissFlash } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { Notice } from '../../ui/notice.tsx';
import { useWindowEvent } from '../../ui/use-window-event.ts';
import { changeSettings, Choice, Group, Setting, TextSetting, Toggle } from './parts.tsx';
import { ShortcutRecorder } from './shortcut-recorder.tsx';

/** Asked again when the person comes back, which may be from the system's settings. */
export function useInputReport(): { report: InputReport | undefined; refresh: () => void } {
  const [report, setReport] = useState<InputReport>();
  const settings = useHost((host) => host.shared.settings);
  const refresh = useCallback(() => showOutcome(desk('inputReport', {}).then(setReport)), []);
  useEffect(refresh, [refresh, settings]);
  useWindowEvent('focus', refresh);
  return { report, refresh };
}

export function PermissionNotices({ report }: { report: InputReport | undefined }): ReactNode {
  const platform = useHost((host) => host.shared.platform);
  return PERMISSIONS.map((permission) => {
    const obstacle = report?.obstacles[permission];
    if (!obstacle) return null;
    const text = [
      say(obstacle),
      ...(permission === 'keys' ? [t('Until then, ordinary shortcuts take over.')] : []),
    ].join(' ');
    const hasPane = platform === 'darwin' || (platform === 'win32' && permission === 'microphone');
    return (
      <Notice key={permission} icon={ShieldAlert} tone="warning" text={text}>
        {hasPane && (
          <Button onClick={() => showOutcome(desk('openSystemSettings', { permission }))}>
            {t('Open System Settings')}
          </Button>
        )}
      </Notice>
    );
  });
}

function Shortcut({
  action,
  report,
}: {
  action: ShortcutAction;
  report: InputReport | undefined;
}): ReactNode {
  const { settings, platform } = useHost((host) => host.shared);
  const working = effectiveBinding(settings.shortcuts, action, !report?.obstacles.keys);
  const rebind = useCallback(
    (binding: Binding) => {
      dismissFlash();
      changeSettings({ shortcuts: { ...useHost.getState().shared.settings.shortcuts, [action]: binding } });
    },
    [action],
  );
  const hints = [
    report?.taken.includes(action) && t('Another program holds these keys. Choose others.'),
    working !== settings.shortcuts[action] &&
      t('For now: {{keys}}.', { keys: describeBinding(working, platform) }),
    working === settings.shortcuts[action] && systemClash(settings.shortcuts, action, platform),
    action === 'pushToTalk' && working.kind !== 'hold' && t('Press once to start and again to send.'),
  ];
  const isDefault = JSON.stringify(settings.shortcuts[action]) === JSON.stringify(DEFAULT_BINDINGS[action]);
  return (
    <Setting label={describeAction(action)} hint={hints.filter(Boolean).join(' ')}>
      {!isDefault && (
        <Button look="link" onClick={() => rebind(DEFAULT_BINDINGS[action])}>
          {t('Reset')}
        </Button>
      )}
      <ShortcutRecorder
        label={describeAction(action)}
        keys={describeBinding(settings.shortcuts[action], platform)}
        onRecord={rebind}
      />
    </Setting>
  );
}

function Endpoint({
  speech,
  hasKey,
  onKeySaved,
}: {
  speech: Settings['speech'];
  hasKey: boolean;
  onKeySaved: () => void;
}): ReactNode {
  const change =
    (field: 'url' | 'model' | 'language') =>
    (value: string): void =>
      changeSettings({ speech: { ...speech, [field]: value } });
  const saveKey = (key: string): void =>
    showOutcome(desk('saveSpeechKey', { key }).then(onKeySaved), key ? phrase('Key saved') : undefined);
  return (
    <>
      <TextSetting
        label={t('Address')}
        hint={t('Recordings are sent here.')}
        placeholder="https://api.openai.com/v1"
        value={speech.url}
        // An address may come with a password in it.
        keptAs={null}
        onChange={change('url')}
      />
      <TextSetting
        label={t('Model')}
        hint={t('At OpenAI, gpt-transcribe takes the place of whisper-1.')}
        value={speech.model}
        keptAs="speech model"
        onChange={change('model')}
      />
      <TextSetting
        label={t('Spoken language')}
        hint={t('A code such as ko. Leave it empty to detect the language.')}
        value={speech.language}
        keptAs="speech language"
        onChange={change('language')}
      />
      {hasKey ? (
        <Setting label={t('API key')} hint={t('Saved for this address, encrypted by the system.')}>
          <Button onClick={() => saveKey('')}>{t('Remove')}</Button>
        </Setting>
      ) : (
        <TextSetting
          secret
          label={t('API key')}
          hint={t('A local server may need none.')}
          value=""
          keptAs={null}
          onChange={saveKey}
        />
      )}
    </>
  );
}

export function InputSettings(): ReactNode {
  const { speech, speakReplies, routedInput } = useHost((host) => host.shared.settings);
  const { report, refresh } = useInputReport();
  return (
    <>
      <PermissionNotices report={report} />
      <Group title={t('Shortcuts')}>
        {SHORTCUT_ACTIONS.map((action) => (
          <Shortcut key={action} action={action} report={report} />
        ))}
      </Group>
      <Group title={t('Voice')}>
        <Choice
          label={t('Speech recognition')}
          value={speech.engine}
          options={{ device: t('On this computer (English)'), endpoint: t('OpenAI-compatible endpoint') }}
          onChange={(engine) => changeSettings({ speech: { ...speech, engine } })}
        />
        {speech.engine === 'endpoint' && (
          <Endpoint speech={speech} hasKey={report?.hasSpeechKey ?? false} onKeySaved={refresh} />
        )}
        <Toggle
          label={t('Speak replies')}
          hint={t('Reads replies to Picky input aloud with the system voice.')}
          value={speakReplies}
          onChange={(value) => changeSettings({ speakReplies: value })}
        />
      </Group>
      <Group title="Picky">
        <Choice
          label={t('Input to a running Pickle')}
          value={routedInput}
          options={{ followUp: t('Follow-up'), steer: t('Steer') }}
          onChange={(value) => changeSettings({ routedInput: value })}
        />
        <Setting
          label={t('Picky’s instructions')}
          hint={t('AGENTS.md in its workspace. Changes apply from its next turn.')}
        >
          <Button onClick={() => showOutcome(desk('editPickyInstructions', {}))}>{t('Edit…')}</Button>
        </Setting>
      </Group>
    </>
  );
}
