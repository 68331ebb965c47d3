// OpenAI's chat completions, with the tools of whichever agent asks: Pi, OpenCode, Kilo or Copilot CLI.
import {
  type Message,
  type ModelRequest,
  type Protocol,
  REPLY_TOKENS,
  sendEvent,
  type ToolCall,
} from './protocol.ts';

type PiArguments = { path: string; content: string; edits?: Record<string, string>[] };

/** The script's calls are Pi's. Which tools a request offers tells who else is asking. */
function inOwnWords(call: ToolCall, { tools = [] }: ModelRequest): ToolCall {
  const offers = (tool: string) => tools.some(({ function: { name } }) => name === tool);
  const { path, content, edits: [{ oldText, newText }] = [{}] } = call.args as PiArguments;
  const bash = { name: 'bash', args: { description: 'Run a command', ...call.args } };
  const own: Record<string, ToolCall> = offers('view')
    ? {
        bash,
        read: { name: 'view', args: { path } },
        write: { name: 'create', args: { path, file_text: content } },
        edit: { name: 'edit', args: { path, old_str: oldText, new_str: newText } },
      }
    : offers('webfetch')
      ? {
          bash,
          read: { name: 'read', args: { filePath: path } },
          write: { name: 'write', args: { filePath: path, content } },
          edit: { name: 'edit', args: { filePath: path, oldString: oldText, newString: newText } },
        }
      : {};
  return own[call.name] ?? call;
}

const ADDED =
  /\s*<(current_datetime|tools_changed_notice|system_reminder|system-reminder|environment_details)>[^]*?<\/\1>\s*/g;

/** Without what the agent put around the person's words. */
function asTyped(message: Message): Message {
  const { role, content } = message;
  if (role !== 'user' || content === null) return message;
  const typed = (text: string) => text.replace(ADDED, '');
  return typeof content === 'string'
    ? { role, content: typed(content) }
    : { role, content: content.map((part) => (part.text ? { ...part, text: typed(part.text) } : part)) };
}

export const chatCompletions: Protocol = {
  path: /\/chat\/completions$/,
  read(body: ModelRequest) {
    const messages = body.messages.map(asTyped);
    // The scripted model knows a request for a summary by its having no tools, but Copilot's has them.
    const wantsSummary = JSON.stringify(messages.at(-1)).includes('The history is being compacted');
    return { ...body, messages, ...(wantsSummary && { tools: [] }) };
  },
  reply(response, request) {
    let reason = 'stop';
    const event = (body: object) =>
      sendEvent(response, { id: 'reply', object: 'chat.completion.chunk', ...body });
    const delta = (change: object) =>
      event({ choices: [{ index: 0, delta: { role: 'assistant', ...change } }] });
    return {
      think: (text) => delta({ reasoning_content: text }),
      say: (content) => delta({ content }),
      call(id, call, index = 0) {
        const { name, args } = inOwnWords(call, request);
        reason = 'tool_calls';
        delta({
          tool_calls: [{ index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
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
