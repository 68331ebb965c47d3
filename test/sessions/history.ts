// Small Pi sessions in a scratch home, and catalogs over them.
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Agent, Places } from '../../electron/agents/agent.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import type { SessionEvent } from '../../electron/api/model/catalog.ts';
import { Catalog } from '../../electron/sessions/catalog.ts';
import { jsonl } from '../support/agent-home.ts';

export const HOUR = 3_600_000;

export const prompt = (text: string) => ({ role: 'user', content: text });
export const reply = (text: string) => ({
  role: 'assistant',
  content: [{ type: 'text', text }],
  stopReason: 'stop',
});
export const call = (name: string, args: object) => ({
  role: 'assistant',
  content: [{ type: 'toolCall', id: 'call', name, arguments: args }],
  stopReason: 'toolUse',
});
export const result = (text: string) => ({ role: 'toolResult', toolCallId: 'call', content: text });
export const turn = (text: string) => [prompt(text), reply('Done.')];

let lastEntry = 0;

function entries(messages: object[], at: number) {
  const timestamp = new Date(at).toISOString();
  return jsonl(messages.map((message) => ({ type: 'message', id: `e${++lastEntry}`, timestamp, message })));
}

export function writeSession(
  { home }: Places,
  id: string,
  messages: object[],
  { at = Date.now() - HOUR, cwd = '/work/shop', folder = 'shop', modifiedAt = at } = {} as {
    at?: number;
    cwd?: string;
    folder?: string;
    modifiedAt?: number;
  },
) {
  const file = join(home, '.pi/agent/sessions', folder, `${id}.jsonl`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, jsonl([{ type: 'session', version: 3, id, cwd }]) + entries(messages, at));
  utimesSync(file, modifiedAt / 1000, modifiedAt / 1000);
  return file;
}

export function append(file: string, messages: object[], at = Date.now()) {
  appendFileSync(file, entries(messages, at));
}

export const dataFolderOf = ({ home }: Places) => join(home, 'data');
export const indexOf = (places: Places) => join(dataFolderOf(places), 'index.db');

export function openCatalog(places: Places, agents: Agent[] = [pi]) {
  const catalog = new Catalog({ dataFolder: dataFolderOf(places), places, agents });
  onTestFinished(() => catalog.close());
  return catalog;
}

/** Pi's reader, noting each file it opens. A session named `parent+child` is a subagent of `parent`. */
export function observedPi(more: Partial<Agent> = {}) {
  const opened: string[] = [];
  const agent: Agent = {
    ...pi,
    open(source, places) {
      opened.push(source.file);
      const reader = pi.open(source, places);
      return {
        async read() {
          const transcript = await reader.read();
          return transcript && { ...transcript, parentId: /^(.+)\+/.exec(transcript.nativeId)?.[1] ?? null };
        },
      };
    },
    ...more,
  };
  return { agent, opened };
}

export const names = (sessions: { nativeId: string }[]) => sessions.map(({ nativeId }) => nativeId);

export function told(event: SessionEvent) {
  if (event.kind === 'vanished') return `vanished ${event.id}`;
  return `${event.kind} ${event.session.nativeId} ${event.session.status}${event.history ? ' (history)' : ''}`;
}
