import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { StatusIcon } from '../ui/status.tsx';

/** For what takes git a while. It is not disabled meanwhile, which would drop the focus. */
export function SlowButton({
  act,
  children,
  ...rest
}: ComponentProps<typeof Button> & { act: () => Promise<unknown> }): ReactNode {
  const [busy, setBusy] = useState(false);
  const press = (): void => {
    if (busy) return;
    setBusy(true);
    showOutcome(act().finally(() => setBusy(false)));
  };
  return (
    <Button {...rest} aria-busy={busy} onClick={press}>
      {busy && <StatusIcon status="running" size={12} />}
      {children}
    </Button>
  );
}
