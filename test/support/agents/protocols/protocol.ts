// What the scripted model needs from each vendor's wire format.
import type { ServerResponse } from 'node:http';

export type Message = { role: string; content: string | null | { type: string; text?: string }[] };
/** Every protocol's request is put in this one shape, which is that of OpenAI's chat completions. */
export type ModelRequest = { model: string; messages: Message[]; tools?: { function: { name: string } }[] };
export type ToolCall = { name: string; args: object };

export interface Reply {
  think(text: string): void;
  say(text: string): void;
  /** Only chat completions take several, each with its `index`. */
  call(id: string, call: ToolCall, index?: number): void;
  finish(promptTokens: number): void;
}

export interface Protocol {
  path: RegExp;
  /** Its agent sends a refused request again by itself, with fewer features, before it reports the failure. */
  resendsRefused?: boolean;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each protocol names its own body
  read(body: any, path: string): ModelRequest;
  reply(response: ServerResponse, request: ModelRequest, path: string): Reply;
  /** The script's words, as the tools of the agent that speaks this protocol. */
  tools: {
    RUN(command: string): ToolCall;
    READ(path: string): ToolCall;
    WRITE(path: string, content: string): ToolCall;
    EDIT(path: string, oldText: string, newText: string): ToolCall;
  };
}

export const REPLY_TOKENS = 20;

export function sendEvent(response: ServerResponse, body: object, name?: string) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(body)}\n\n`);
}

const ADDED = /^\s*<(system-reminder|hook_context|session_context|environment_context)>[^]*?<\/\1>\s*/;

/** What an agent adds to the person's turn becomes a system message, so that a user message is what was typed. */
export function textMessages(role: string, text: string): Message[] {
  const [added] = (role === 'user' && ADDED.exec(text)) || [];
  if (added) return [{ role: 'system', content: added }, ...textMessages(role, text.slice(added.length))];
  return text ? [{ role, content: text }] : [];
}

export const toolsNamed = (tools: { name?: string; type?: string }[] = []) =>
  tools.map(({ name, type }) => ({ function: { name: name ?? type ?? '' } }));
