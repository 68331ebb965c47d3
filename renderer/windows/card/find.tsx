// Find in a card. The host searches the whole conversation, and rows are loaded as far back as the match on view.
import { X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { say, t } from '../../../electron/api/language.ts';
import { findMarks } from '../../../electron/api/model/find.ts';
import { finderOf } from '../../../electron/api/model/marks.ts';
import { FindField } from '../../conversation/match-bar.tsx';
import type { Finder } from '../../conversation/text-ranges.ts';
import type { CurrentMatch } from '../../conversation/use-marks.ts';
import { useMatches } from '../../conversation/use-matches.ts';
import { call } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { id, loadEarlierRows, setFindText, useCard } from './card-store.ts';

interface Finding {
  bar: ReactNode;
  focusRowId?: string;
  find?: Finder;
  match?: CurrentMatch;
}

export function useFind(): Finding {
  const { findText: text, from, rows, generation } = useCard();
  const ask = useCallback(
    async () => (text?.trim() ? { text, rows: await call('findRows', { id, text }) } : undefined),
    [text],
  );
  const { value, failure } = useAnswer(ask, text ? `${generation} ${from + rows.length}` : null);
  const found = text ? value : undefined;
  // It starts at the newest match, and stays there when newer ones come.
  const [start, setStart] = useState<{ text?: string; rowId?: string }>({});
  if (start.text !== found?.text) setStart({ text: found?.text, rowId: found?.rows.at(-1)?.rowId });
  const { rowId, match, ...matches } = useMatches(found?.rows, start.rowId, start.text);
  const find = useMemo(() => (start.text ? finderOf(findMarks(start.text)) : undefined), [start.text]);

  const isEarlier = match !== undefined && !rows.some((row) => row.id === rowId);
  useEffect(() => {
    if (isEarlier) showOutcome(loadEarlierRows());
  }, [isEarlier, from]);

  if (text === null) return { bar: null };
  const bar = (
    <div className="match-bar" role="search">
      <FindField text={text} onType={setFindText} onward={-1} autoFocus {...matches} />
      {failure && <span role="alert">{say(failure)}</span>}
      <IconButton icon={X} label={t('Close Find')} onClick={() => setFindText(null)} />
    </div>
  );
  return { bar, focusRowId: rowId, find, match };
}
