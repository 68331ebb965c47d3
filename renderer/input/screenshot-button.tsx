import { Monitor } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { desk } from '../host/bridge.ts';
import { IconButton } from '../ui/controls.tsx';
import { attempt } from '../ui/flash.tsx';

export function ScreenshotButton({ onImage }: { onImage: (imageId: string) => void }): ReactNode {
  return (
    <IconButton
      icon={Monitor}
      label={t('Attach a screenshot')}
      onClick={() => attempt(desk('captureScreen', {}).then(onImage))}
    />
  );
}
