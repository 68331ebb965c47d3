import type { FocusEvent } from 'react';

/** A field is also blurred when the person switches to another window, and then still has the caret. */
export function hasLeftField({ target }: FocusEvent): boolean {
  return document.activeElement !== target;
}
