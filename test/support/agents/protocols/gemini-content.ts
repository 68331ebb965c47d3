// Gemini's generateContent, with Gemini CLI's tools.
import {
  type Message,
  type Protocol,
  REPLY_TOKENS,
  sendEvent,
  textMessages,
  toolsNamed,
} from './protocol.ts';

type Content = {
  role?: string;
  parts?: { text?: string; inlineData?: { data: string }; functionResponse?: { response: object } }[];
};
type Body = {
  systemInstruction?: Content;
  contents: Content[];
  tools?: { functionDeclarations?: { name: string }[] }[];
};

function messagesIn({ role = 'user', parts = [] }: Content): Message[] {
  const messages = parts.flatMap(({ text = '', functionResponse }): Message[] =>
    functionResponse
      ? [{ role: 'tool', content: JSON.stringify(functionResponse.response) }]
      : textMessages(role === 'model' ? 'assistant' : role, text),
  );
  const images = parts.flatMap(({ inlineData }) => (inlineData ? { type: 'image', ...inlineData } : []));
  if (images.length === 0) return messages;
  const text = messages.pop()?.content ?? '';
  return [...messages, { role, content: [{ type: 'text', text: text as string }, ...images] }];
}

export const geminiContent: Protocol = {
  path: /:(streamG|g)enerateContent$/,
  read: ({ systemInstruction, contents, tools = [] }: Body, path) => ({
    model: /models\/(.*):/.exec(path)?.[1] ?? '',
    messages: [{ ...systemInstruction, role: 'system' }, ...contents].flatMap(messagesIn),
    tools: toolsNamed(tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations)),
  }),
  reply(response, _request, path) {
    const streams = path.includes(':stream');
    const unsent: object[] = [];
    const candidate = (parts: object[]) => ({ content: { role: 'model', parts } });
    const add = (part: object) =>
      void (streams ? sendEvent(response, { candidates: [candidate([part])] }) : unsent.push(part));
    return {
      think: (text) => add({ text, thought: true }),
      say: (text) => add({ text }),
      call: (id, call) => add({ functionCall: { id, ...call } }),
      finish(promptTokenCount) {
        const last = {
          candidates: [{ ...candidate(unsent), finishReason: 'STOP' }],
          usageMetadata: {
            promptTokenCount,
            candidatesTokenCount: REPLY_TOKENS,
            totalTokenCount: promptTokenCount + REPLY_TOKENS,
          },
        };
        if (streams) sendEvent(response, last);
        else response.writeHead(200, { 'content-type': 'application/json' }).write(JSON.stringify(last));
        response.end();
      },
    };
  },
  tools: {
    RUN: (command) => ({ name: 'run_shell_command', args: { command } }),
    READ: (file_path) => ({ name: 'read_file', args: { file_path } }),
    WRITE: (file_path, content) => ({ name: 'write_file', args: { file_path, content } }),
    EDIT: (file_path, old_string, new_string) => ({
      name: 'replace',
      args: { file_path, instruction: 'Replace it', old_string, new_string },
    }),
  },
};
