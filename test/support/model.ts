// The one scripted part of the tests: a model on loopback that speaks each agent's protocol.
// Lines of a prompt direct it, one tool call per response:
//   RUN command | WRITE path text | EDIT path old new | READ path | TOOL name json
//   HOLD (stream a little, then wait for release) | THINK | FAIL | FAIL-ONCE | BUSY-ONCE | OVERFLOW-ONCE | LIMIT
//   BAD-KEY | BIG (the last response fills the context) | BIG-CALL (so does each tool call) | PARALLEL (all calls at once)
// It ends with "Done: <first line>", or with what `replies` holds for that line.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropicMessages } from './agents/protocols/anthropic-messages.ts';
import { chatCompletions } from './agents/protocols/chat-completions.ts';
import { geminiContent } from './agents/protocols/gemini-content.ts';
import { openAiResponses } from './agents/protocols/openai-responses.ts';
import type { Message, ModelRequest, Protocol } from './agents/protocols/protocol.ts';

const PROTOCOLS = [chatCompletions, anthropicMessages, openAiResponses, geminiContent];

export const textOf = ({ content }: Message) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');

function toolCallFor(line: string, { tools }: Protocol) {
  const [word, first, ...rest] = line.split(' ');
  if (word === 'RUN') return tools.RUN(line.slice(4));
  if (word === 'READ') return tools.READ(first);
  if (word === 'WRITE') return tools.WRITE(first, `${rest.join(' ')}\n`);
  if (word === 'EDIT') return tools.EDIT(first, rest[0], rest[1]);
  if (word === 'TOOL') return { name: first, args: JSON.parse(rest.join(' ')) };
  return undefined;
}

export async function startModel() {
  const held = new Set<() => void>();
  const failedOnce = new Set<string>();
  const model = {
    url: '',
    requests: [] as ModelRequest[],
    summaryRequests: [] as ModelRequest[],
    /** Directing lines for a prompt, by its first line, where the prompt should read as a person's. */
    scripts: new Map<string, string[]>(),
    replies: new Map<string, string>(),
    beforeAnswer: async () => {},
    /** `hold` waits for `release` before the summary, and `stall` before its end. */
    compaction: 'answer' as 'answer' | 'hold' | 'stall' | 'fail',
    summary:
      '## Goal\nShip the tax page.\n\n## Progress\n- Wrote the **helper**.\n\n## Next steps\n1. Document the rule.',
    /** How many responses are waiting for `release`. */
    held: () => held.size,
    release() {
      for (const resume of held) resume();
    },
    /** What the person said, as the last request had it. */
    prompts: () => (model.requests.at(-1)?.messages ?? []).filter(({ role }) => role === 'user').map(textOf),
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };

  const hold = (response: ServerResponse) =>
    new Promise<void>((resolve) => {
      const resume = () => {
        held.delete(resume);
        resolve();
      };
      held.add(resume);
      response.on('close', resume);
    });

  async function answer(protocol: Protocol, path: string, body: unknown, response: ServerResponse) {
    const request = protocol.read(body, path);
    const refuse = (status: number, message: string) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message } }));
    const reply = protocol.reply(response, request, path);
    const finish = (promptTokens = Math.ceil(JSON.stringify(request.messages).length / 4)) =>
      reply.finish(promptTokens);

    if (!request.tools?.length) {
      model.summaryRequests.push(request);
      if (model.compaction === 'hold') await hold(response);
      if (model.compaction === 'fail') return refuse(400, 'The summary was refused');
      if (model.compaction === 'stall') reply.think('Let me sum up.');
      reply.say(model.summary);
      if (model.compaction === 'stall') await hold(response);
      return finish();
    }

    model.requests.push(request);
    // A tool's image comes back as a user message too.
    const asked = request.messages.findLastIndex(
      (message) => message.role === 'user' && !textOf(message).startsWith('Attached image'),
    );
    const prompt = textOf(request.messages[asked]);
    const typed = prompt.split('\n');
    const lines = [...typed, ...(model.scripts.get(typed[0]) ?? [])];
    const firstTime = !failedOnce.has(prompt) && failedOnce.add(prompt);
    if (lines.includes('LIMIT')) return refuse(429, 'You exceeded your current quota. Try again in 2 hours.');
    if (lines.includes('FAIL') || (lines.includes('FAIL-ONCE') && (firstTime || protocol.resendsRefused)))
      return refuse(400, 'The model choked');
    if (lines.includes('BAD-KEY')) return refuse(401, 'invalid x-api-key');
    if (lines.includes('BUSY-ONCE') && firstTime) return refuse(503, 'Overloaded');
    if (lines.includes('OVERFLOW-ONCE') && firstTime)
      return refuse(400, 'Your input exceeds the context window of this model');

    const done = request.messages.slice(asked).filter(({ role }) => role === 'tool').length;
    if (lines.includes('THINK') && done === 0) reply.think('Let me weigh the options first.');
    const left = lines.flatMap((line) => toolCallFor(line, protocol) ?? []).slice(done);
    if (left.length > 0) {
      for (const [index, call] of (lines.includes('PARALLEL') ? left : [left[0]]).entries())
        reply.call(`call_${model.requests.length}${index ? `_${index}` : ''}`, call, index);
      return finish(lines.includes('BIG-CALL') ? 128_000 : undefined);
    }
    const text = model.replies.get(lines[0]) ?? `Done: ${lines[0]}`;
    const half = Math.ceil(text.length / 2);
    reply.say(text.slice(0, half));
    if (lines.includes('HOLD')) await hold(response);
    reply.say(text.slice(half));
    return finish(lines.includes('BIG') ? 128_000 : undefined);
  }

  const server = createServer(async (request, response) => {
    const [path] = request.url!.split('?');
    const protocol = PROTOCOLS.find((one) => one.path.test(path));
    const body = await json(request).catch(() => undefined);
    await model.beforeAnswer();
    if (protocol && body) await answer(protocol, path, body, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return model;
}
