// The answers to Cursor's question tool, which name options by id.
import { asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { type Answer, linesOf } from '../../kit/answers.ts';

const ANSWER =
  /^Question (\S+): (?:No answer provided|Selected option\(s\) (.*?)(?:, freeform: |$))?([^]*?)(?=\nQuestion \S+: |(?![^]))/gm;

/** `given` is in the editor's form. */
export function questionAnswers(questions: unknown, given: JsonObject[]): Answer[] {
  return given.map(({ questionId, selectedOptionIds, freeformText }) => {
    const question = asObjects(questions).find(({ id }) => id === questionId);
    const labels = [selectedOptionIds]
      .flat()
      .map((picked) => asObjects(question?.options).find(({ id }) => id === picked)?.label);
    return { text: linesOf(labels, freeformText), to: asString(question?.prompt) };
  });
}

/** The CLI keeps only what it told the model. */
export function answersInText(result: string): JsonObject[] {
  return [...result.matchAll(ANSWER)].map(([, questionId, picked, freeformText]) => ({
    questionId,
    selectedOptionIds: picked?.split(', '),
    freeformText,
  }));
}
