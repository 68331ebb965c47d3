// OpenAI's Responses, with the tools that Codex offers a model that calls them directly.
import { randomUUID } from 'node:crypto';
import { commandLine } from '../../../../native/os/shell-words.ts';
import {
  type Message,
  type Protocol,
  REPLY_TOKENS,
  sendEvent,
  textMessages,
  toolsNamed,
} from './protocol.ts';

type Part = { type: string; text?: string };
type Item = {
  type?: string;
  role?: string;
  content?: Part[];
  output?: Message['content'];
  tools?: Body['tools'];
};
type Body = {
  model: string;
  instructions?: string;
  input: Item[];
  tools?: { name?: string; type: string }[];
};

/** Codex says these in the person's name. */
const ADDED = /^<(skill|turn_aborted)>/;

function messagesIn({ type, role, content, output = '' }: Item): Message[] {
  if (type?.endsWith('_output')) return [{ role: 'tool', content: output }];
  if (!role) return [];
  if (content?.some((part) => part.type === 'input_image')) return [{ role, content }];
  return (content ?? []).flatMap(({ text = '' }) =>
    textMessages(role === 'developer' || ADDED.test(text) ? 'system' : role, text),
  );
}

/** A tool of an MCP server is scripted as `namespace.name`. */
function named(dotted: string) {
  const [name, namespace] = dotted.split('.').reverse();
  return { name, namespace };
}

const run = (cmd: string) => ({ name: 'exec_command', args: { cmd } });
const patch = (...lines: string[]) => ({
  name: 'apply_patch',
  args: { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
});

export const openAiResponses: Protocol = {
  path: /\/responses$/,
  read: ({ model, instructions = '', input, tools }: Body) => ({
    model,
    messages: [...textMessages('system', instructions), ...input.flatMap(messagesIn)],
    // Later models are offered theirs as an item.
    tools: toolsNamed([...(tools ?? []), ...input.flatMap((item) => item.tools ?? [])]),
  }),
  reply(response) {
    const id = randomUUID();
    function event(name: string, body: object) {
      if (!response.headersSent)
        sendEvent(response, { type: 'response.created', response: { id } }, 'response.created');
      sendEvent(response, { type: `response.${name}`, ...body }, `response.${name}`);
    }
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant' };
    let said = '';
    return {
      think: (text) =>
        event('output_item.done', {
          item: { type: 'reasoning', id: `rs_${id}`, summary: [{ type: 'summary_text', text }] },
        }),
      say(delta) {
        if (!said) event('output_item.added', { item: { ...message, content: [] } });
        said += delta;
        event('output_text.delta', { item_id: message.id, delta });
      },
      call: (call_id, { name, args }) =>
        event('output_item.done', {
          item: ['apply_patch', 'exec'].includes(name)
            ? { type: 'custom_tool_call', call_id, name, ...args }
            : { type: 'function_call', call_id, ...named(name), arguments: JSON.stringify(args) },
        }),
      finish(input_tokens) {
        if (said)
          event('output_item.done', { item: { ...message, content: [{ type: 'output_text', text: said }] } });
        const usage = {
          input_tokens,
          output_tokens: REPLY_TOKENS,
          total_tokens: input_tokens + REPLY_TOKENS,
        };
        event('completed', { response: { id, usage } });
        response.end();
      },
    };
  },
  tools: {
    RUN: run,
    READ: (path) => run(commandLine(['cat', path])),
    WRITE: (path, content) => patch(`*** Add File: ${path}`, `+${content.trimEnd()}`),
    // A patch replaces whole lines.
    EDIT: (path, oldText, newText) => patch(`*** Update File: ${path}`, '@@', `-${oldText}`, `+${newText}`),
  },
};
