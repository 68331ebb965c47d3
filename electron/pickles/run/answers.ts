// Takes the person's answers, and keeps what they typed until the agent is known to have it.
import { causeOf, Refusal, verbatim } from '../../api/language.ts';
import type { Answer, Question } from '../../api/model/pickle.ts';
import { obstacleToAnswer, wordsIn } from '../../api/model/questions.ts';
import { type PickleModel, refuseIf, type Transaction } from '../state/model.ts';

export class Answers {
  private readonly forTerminal = new Map<string, (answer: Answer) => void>();

  constructor(private readonly model: PickleModel) {}

  /** For a question that comes from an agent in the person's terminal. Null if it is withdrawn first. */
  async awaitedBy({ id, form }: Question, withdrawn: AbortSignal): Promise<Answer | null> {
    const answer = await new Promise<Answer | null>((resolve) => {
      this.forTerminal.set(id, resolve);
      withdrawn.addEventListener('abort', () => {
        this.forTerminal.delete(id);
        this.model.apply({ type: 'question_closed', id });
        resolve(null);
      });
    });
    // Its turn is not ours, so we will not see it end.
    if (form && (answer?.value ?? null) === null) this.returnUnheard(form.id);
    return answer;
  }

  give(questionId: string, answer: Answer, toRun: (question: Question) => void, within?: Transaction): void {
    const { model } = this;
    const question = model.state.activity.questions.find(({ id }) => id === questionId);
    if (!question) throw new Refusal('That question is no longer waiting for an answer.');
    refuseIf(obstacleToAnswer(question, answer));
    const toTerminal = this.forTerminal.get(questionId);
    const { form } = question;
    const text = wordsIn(answer, question);
    // Where we will not see the words arrive, sending them has to do.
    const isSent = form?.isLast && answer.value !== null && (toTerminal || !form.isRecorded);
    if (isSent) model.apply({ type: 'reasons_settled', form: form.id });
    else if (text && (form || !toTerminal))
      model.applyDurably({ type: 'reason_given', text, form: form?.id }, within);
    this.forTerminal.delete(questionId);
    model.apply({ type: 'question_closed', id: questionId });
    if (toTerminal) toTerminal(answer);
    else toRun(question);
  }

  /** Once a turn or a form is over, the words that the file lacks go to the composer. */
  returnUnheard(form?: string): void {
    const { record, rows } = this.model.state;
    if (!record.reasons) return;
    for (const { text, after, form: own } of record.reasons) {
      const wasHeard = rows.slice(after).some((row) => row.kind === 'user' && row.text.includes(text));
      if ((form ?? own) === own && !wasHeard) this.offerText(text);
    }
    this.model.apply({ type: 'reasons_settled', form });
  }

  offerText(text: string): void {
    try {
      this.model.draft.insert({ text, images: [] });
    } catch (error) {
      this.model.note('error', verbatim(`${causeOf(error)}\n\n${text}`));
    }
  }
}
