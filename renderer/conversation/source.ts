import { createContext, use } from 'react';

/** Whose conversation is on view. */
export interface Source {
  /** A Pickle's rows may span several sessions, and are asked for by other methods. */
  kind: 'pickle' | 'session';
  id: string;
  cwd: string;
}

export const SourceContext = createContext<Source>({ kind: 'session', id: '', cwd: '' });

export function useSource(): Source {
  return use(SourceContext);
}
