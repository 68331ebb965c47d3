// Anthropic's Messages, with Claude Code's tools.
import { randomUUID } from 'node:crypto';
import {
  type Message,
  type Protocol,
  REPLY_TOKENS,
  sendEvent,
  textMessages,
  toolsNamed,
} from './protocol.ts';

type Content = string | { type: string; text?: string; content?: Content }[];
type Body = {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
};

const STEER = /The user sent a new message while you were working:\n([^]*?)\n\n(?:This is how|IMPORTANT)/;
/** Claude Code asks for a summary with its tools still on offer. */
const SUMMARY_REQUEST = 'CRITICAL: Respond with TEXT ONLY';

function wordsIn(role: string, text: string) {
  const steer = STEER.exec(text)?.[1];
  if (steer) return textMessages('user', steer);
  // Notes of its own, in the person's name.
  return /^\[(Image|Request interrupted)/.test(text) ? [] : textMessages(role, text);
}

/** An image stays with the words that follow it. */
function messagesIn(role: string, content: Content = ''): Message[] {
  if (typeof content === 'string') return wordsIn(role, content);
  const images: { type: string }[] = [];
  return content.flatMap((block): Message[] => {
    if (block.type === 'tool_result') return [{ role: 'tool', content: block.content ?? '' }];
    if (block.type === 'image') images.push(block);
    return wordsIn(role, block.text ?? '').map((message) =>
      message.role === 'user' && images.length
        ? { role, content: [...images.splice(0), { type: 'text', text: message.content as string }] }
        : message,
    );
  });
}

export const anthropicMessages: Protocol = {
  path: /\/messages$/,
  resendsRefused: true,
  read: ({ model, system, messages, tools }: Body) => ({
    model,
    messages: [
      ...messagesIn('system', system),
      ...messages.flatMap(({ role, content }) => messagesIn(role, content)),
    ],
    tools: JSON.stringify(messages.slice(-2)).includes(SUMMARY_REQUEST) ? [] : toolsNamed(tools),
  }),
  reply(response, { model }) {
    const event = (type: string, body: object = {}) => sendEvent(response, { type, ...body }, type);
    let [index, open] = [-1, ''];
    const close = () => open && event('content_block_stop', { index });
    function add(block: { type: string } & Record<string, unknown>, delta: object) {
      if (!open) {
        const usage = { input_tokens: 0, output_tokens: 0 };
        const id = `msg_${randomUUID()}`;
        event('message_start', {
          message: { id, type: 'message', role: 'assistant', model, content: [], usage },
        });
      }
      if (open !== block.type || open === 'tool_use') {
        close();
        [index, open] = [index + 1, block.type];
        event('content_block_start', { index, content_block: block });
      }
      event('content_block_delta', { index, delta });
    }
    return {
      think(thinking) {
        add({ type: 'thinking', thinking: '', signature: '' }, { type: 'thinking_delta', thinking });
        add({ type: 'thinking' }, { type: 'signature_delta', signature: 'scripted' });
      },
      say: (text) => add({ type: 'text', text: '' }, { type: 'text_delta', text }),
      call: (id, { name, args }) =>
        add(
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(args) },
        ),
      finish(promptTokens) {
        close();
        event('message_delta', {
          delta: { stop_reason: open === 'tool_use' ? 'tool_use' : 'end_turn' },
          usage: { input_tokens: promptTokens, output_tokens: REPLY_TOKENS },
        });
        event('message_stop');
        response.end();
      },
    };
  },
  tools: {
    RUN: (command) => ({ name: 'Bash', args: { command } }),
    READ: (file_path) => ({ name: 'Read', args: { file_path } }),
    WRITE: (file_path, content) => ({ name: 'Write', args: { file_path, content } }),
    EDIT: (file_path, old_string, new_string) => ({
      name: 'Edit',
      args: { file_path, old_string, new_string },
    }),
  },
};
