import { type ReactNode, useEffect, useState } from 'react';
import type { PickleSummary, Question } from '../../electron/api/model/pickle.ts';
import { call } from '../host/bridge.ts';
import { showOutcome } from '../ui/flash.tsx';
import { QuestionForm } from './question-form.tsx';

/** The first waiting question, for a window that has only the Pickle's summary. Give it that question's id as a key. */
export function AskedQuestion(props: { pickle: PickleSummary; takesKeys?: boolean }): ReactNode {
  const { id } = props.pickle;
  const [[question, ...more], setQuestions] = useState<Question[]>([]);
  useEffect(() => showOutcome(call('questions', { id }).then(setQuestions)), [id]);
  return question && <QuestionForm {...props} question={question} more={more.length} />;
}
