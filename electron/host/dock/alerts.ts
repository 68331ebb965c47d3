import { t } from '../../api/language.ts';
import type { Alert } from '../../pickles/services.ts';

/** Success is the person's choice for each Pickle. A failure or a question always needs them. */
export function bannerFor({ kind, pickle, text }: Alert): { title: string; body: string } | null {
  const { title, notify, archived } = pickle;
  if (archived || (kind === 'completed' && !notify)) return null;
  const titles = {
    completed: t('Completed: {{title}}', { title }),
    failed:
      pickle.status === 'limited' ? t('At a limit: {{title}}', { title }) : t('Failed: {{title}}', { title }),
    conflict: t('Two sessions are editing one file'),
    question: t('Needs an answer: {{title}}', { title }),
  };
  return { title: titles[kind], body: text };
}
