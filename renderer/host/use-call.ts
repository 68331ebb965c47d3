import { useCallback } from 'react';
import type { Methods } from '../../electron/api/methods/host.ts';
import type { InputOf, ResultOf } from '../../electron/api/methods/table.ts';
import { type Answer, useAnswer } from '../ui/use-answer.ts';
import { call } from './bridge.ts';

/** The host's answer to one call. It asks again when `revision` changes, or `input` does as JSON. */
export function useCall<Name extends keyof Methods>(
  name: Name,
  input: InputOf<Methods[Name]>,
  revision?: unknown,
): Answer<ResultOf<Methods[Name]>> {
  const json = JSON.stringify(input);
  const ask = useCallback(() => call(name, JSON.parse(json) as typeof input), [name, json]);
  return useAnswer(ask, revision);
}
