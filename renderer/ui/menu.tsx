import { Menu } from '@base-ui/react/menu';
import { Check, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { type Phrase, say } from '../../electron/api/language.ts';
import { focusAfterPopup, isTypingPlace } from './caret.ts';

/** It closes when the caret is back in the page, where typing takes it. */
export function MenuRoot(props: Pick<Menu.Root.Props, 'children' | 'onOpenChange'>): ReactNode {
  const actions = useRef<Menu.Root.Actions>(null);
  useEffect(() => {
    const close = ({ target }: FocusEvent): void => {
      if (isTypingPlace(target)) actions.current?.close();
    };
    document.addEventListener('focusin', close);
    return () => document.removeEventListener('focusin', close);
  }, []);
  return <Menu.Root actionsRef={actions} {...props} />;
}

export function MenuPopup({ children, ...place }: Menu.Positioner.Props): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Positioner sideOffset={4} collisionPadding={8} {...place}>
        <Menu.Popup className="menu" finalFocus={focusAfterPopup}>
          {children}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

export function MenuGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Menu.Group>
      <Menu.GroupLabel className="menu-label">{label}</Menu.GroupLabel>
      {children}
    </Menu.Group>
  );
}

/** `obstacle` disables the item and says why. */
export function MenuAction({
  label,
  obstacle = null,
  onChoose,
}: {
  label: string;
  obstacle?: Phrase | null;
  onChoose: () => void;
}): ReactNode {
  return (
    <Menu.Item
      className="menu-item"
      disabled={obstacle !== null}
      title={obstacle ? say(obstacle) : undefined}
      onClick={onChoose}
    >
      {label}
    </Menu.Item>
  );
}

export function Submenu({
  label,
  obstacle,
  children,
}: {
  label: string;
  obstacle: Phrase | null;
  children: ReactNode;
}): ReactNode {
  if (obstacle) return <MenuAction label={label} obstacle={obstacle} onChoose={() => undefined} />;
  return (
    <Menu.SubmenuRoot>
      <Menu.SubmenuTrigger className="menu-item">
        <span className="spacer">{label}</span>
        <ChevronRight size={13} aria-hidden />
      </Menu.SubmenuTrigger>
      <MenuPopup
        side="left"
        sideOffset={0}
        alignOffset={-5}
        collisionAvoidance={{ side: 'shift', align: 'shift' }}
      >
        {children}
      </MenuPopup>
    </Menu.SubmenuRoot>
  );
}

export function MenuToggle({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): ReactNode {
  return (
    <Menu.CheckboxItem className="menu-item" checked={checked} onCheckedChange={onChange} closeOnClick>
      <Menu.CheckboxItemIndicator className="menu-check">
        <Check size={13} />
      </Menu.CheckboxItemIndicator>
      {label}
    </Menu.CheckboxItem>
  );
}

export function MenuChoice({ value, children }: { value: string; children: ReactNode }): ReactNode {
  return (
    <Menu.RadioItem className="menu-item" value={value} closeOnClick>
      <Menu.RadioItemIndicator className="menu-check">
        <Check size={13} />
      </Menu.RadioItemIndicator>
      {children}
    </Menu.RadioItem>
  );
}
