import { Monitor } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { desk } from '../host/bridge.ts';
import { IconButton } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';

/** `obstacle` disables it and says why. */
export function ScreenshotButton({
  onImage,
  obstacle,
}: {
  onImage: (imageId: string) => void;
  obstacle?: string;
}): ReactNode {
  return (
    <IconButton
      icon={Monitor}
      label={t('Attach a screenshot')}
      {...(obstacle && { disabled: true, title: obstacle })}
      onClick={() => showOutcome(desk('captureScreen', {}).then(onImage))}
    />
  );
}
