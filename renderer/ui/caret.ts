// Keeps the caret where the person is typing, so that no key is lost or presses something.

const TEXT_FIELD =
  'textarea, input:is(:not([type]), [type=text], [type=search], [type=password], [type=url])';

/** Spread on the element that takes a window's typing: its composer. */
export const CARET_HOME = { 'data-caret-home': '' };

/** Spread on a page whose letters are commands. The focus goes back to its `data-cursor`, and to no field. */
export const LETTER_KEYS = { 'data-letter-keys': '' };

const hasLetterKeys = (): boolean => document.querySelector('[data-letter-keys]') !== null;
const home = (): HTMLElement | null => document.querySelector('[data-caret-home]');
const isOpen = (selector: string): boolean => document.querySelector(`${selector}[data-open]`) !== null;

let lastField: HTMLElement | undefined;

/** Where the person was typing, or else where they would. An open dialog keeps the focus to itself. */
function typingPlace(): HTMLElement | null {
  if (isOpen('.dialog')) return null;
  if (hasLetterKeys()) return document.querySelector('[data-cursor]');
  return lastField?.isConnected ? lastField : (home() ?? document.querySelector('input[type=search]'));
}

export function isTypingPlace(target: EventTarget | null): boolean {
  return target === lastField || target === home();
}

function returnCaret(): void {
  typingPlace()?.focus({ preventScroll: true });
}

/** The `finalFocus` of a menu or dialog. Its trigger would open it again at the next space. */
export function focusAfterPopup(): HTMLElement | boolean {
  if (isOpen('.dialog') || isOpen('.menu')) return false;
  return typingPlace() ?? true;
}

function isTyping(event: KeyboardEvent): boolean {
  const { key, metaKey, ctrlKey } = event;
  if (metaKey || (ctrlKey && !event.getModifierState('AltGraph'))) return false;
  return key.length === 1 || key === 'Dead' || key === 'Process';
}

function onKey(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (!home()) return;
  if (event.key === 'Enter' && event.repeat && !event.shiftKey) {
    // A held Return would go on to whatever gets the focus next.
    event.preventDefault();
    event.stopPropagation();
  }
  // A menu that has closed keeps the focus in its filter for another frame.
  const isInField = target.matches(TEXT_FIELD) && !target.closest('.menu[data-closed]');
  if (!isTyping(event) || isInField || isOpen('.dialog')) return;
  // Only Tab leaves the focus on a button, and then a space is meant for it.
  if (event.key === ' ' && target.matches('button') && !isOpen('.menu')) return;
  // The character lands in whatever has the focus after this event.
  event.stopPropagation();
  returnCaret();
}

/** The focused element is removed or disabled without any event. */
function returnWhenFocusIsLost(): void {
  let focused: HTMLElement | undefined;
  document.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    focused = target;
    if (target.matches(TEXT_FIELD) && !target.closest('.menu, .inline-editor')) lastField = target;
  });
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.matches(':disabled'))) return;
    const lost = document.activeElement === document.body || document.activeElement === focused;
    focused = undefined;
    if (lost) returnCaret();
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}

function returnAfterPointer(): void {
  const leaveButton = (): void => {
    if (home() && document.activeElement?.matches('button:not([aria-expanded=true][aria-haspopup])'))
      returnCaret();
  };
  // Before the button's own handler, which may move the focus on. A click by key has no `detail`.
  window.addEventListener(
    'click',
    ({ detail, target }) => detail > 0 && !(target as Element).closest('[aria-haspopup]') && leaveButton(),
    true,
  );
  window.addEventListener('focus', leaveButton);

  let pressed: EventTarget | null = null;
  window.addEventListener('pointerdown', ({ target }) => (pressed = target), true);
  window.addEventListener('change', ({ target }) => {
    if (!(target instanceof HTMLSelectElement) || target !== pressed) return;
    pressed = null;
    // The cursor may be yet to be drawn.
    if (hasLetterKeys()) target.blur();
    if (hasLetterKeys() || lastField?.isConnected) returnCaret();
  });
}

export function keepCaret(): void {
  window.addEventListener('keydown', onKey, true);
  returnWhenFocusIsLost();
  returnAfterPointer();
}
