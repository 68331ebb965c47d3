// OpenAI's chat completions, with Pi's tools.
import { type ModelRequest, type Protocol, REPLY_TOKENS, sendEvent } from './protocol.ts';

export const chatCompletions: Protocol = {
  path: /\/chat\/completions$/,
  read: (body: ModelRequest) => body,
  reply(response) {
    let reason = 'stop';
    const event = (body: object) =>
      sendEvent(response, { id: 'reply', object: 'chat.completion.chunk', ...body });
    const delta = (change: object) => event({ choices: [{ index: 0, delta: change }] });
    return {
      think: (text) => delta({ reasoning_content: text }),
      say: (content) => delta({ content }),
      call(id, { name, args }) {
        reason = 'tool_calls';
        delta({
          tool_calls: [
            { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(args) } },
          ],
        });
      },
      finish(promptTokens) {
        event({
          choices: [{ index: 0, delta: {}, finish_reason: reason }],
          usage: { prompt_tokens: promptTokens, completion_tokens: REPLY_TOKENS },
        });
        response.end('data: [DONE]\n\n');
      },
    };
  },
  tools: {
    RUN: (command) => ({ name: 'bash', args: { command } }),
    READ: (path) => ({ name: 'read', args: { path } }),
    WRITE: (path, content) => ({ name: 'write', args: { path, content } }),
    EDIT: (path, oldText, newText) => ({ name: 'edit', args: { path, edits: [{ oldText, newText }] } }),
  },
};
