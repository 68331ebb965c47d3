import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { Row } from '../../../electron/api/model/session.ts';
import { Conversation } from '../../conversation/conversation.tsx';

const REPLY = [
  '## Heading',
  'Some **strong** words, *others*, `code` and a [link](https://example.com).',
  '- one\n- two',
  '| a | b |\n| - | - |\n| 1 | 2 |',
  '```ts\nconst answer = "yes";\n```',
].join('\n\n');

const ROWS: Row[] = [
  { id: 'asked', at: 0, kind: 'user', text: 'A question' },
  { id: 'ran', at: 0, kind: 'action', action: 'command', tool: 'bash', outcome: 'ok', command: 'ls' },
  { id: 'replied', at: 0, kind: 'assistant', text: REPLY },
];

/** Code is slow on its first run, and fonts are slow to find. This spends that time before anyone waits. */
export function rehearse(): void {
  const stage = document.body.appendChild(document.createElement('div'));
  stage.className = 'panel';
  const root = createRoot(stage);
  const session = { id: '', cwd: null, status: 'completed' } as const;
  flushSync(() =>
    root.render(
      <Conversation kind="pickle" session={session} from={0} rows={ROWS} onReachStart={() => undefined} />,
    ),
  );
  root.unmount();
  stage.remove();
}
