import { basename, dirname, join } from 'node:path';
import { fileSource, filesIn, foldersIn } from '../kit/files/discovery.ts';
import { asObject } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, Presence, SessionAddress, SessionReader, SessionSource } from '../agent.ts';
import { withPrompt } from '../kit/launch.ts';
import { hooks } from './hooks.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { WholeJson } from '../kit/files/whole-file.ts';
import { chatEvents } from './read/chat-file.ts';
import { CopilotLog } from './read/log.ts';
import { SessionFolder } from './read/session-folder.ts';
import { countCommands, waitsForCommands } from './run/background.ts';
import { isLockedByAnother, locksIn } from './run/locks.ts';
import { requireTrust } from './run/trust.ts';
import { acpRunner } from '../acp/runner.ts';

const EVENTS = 'events.jsonl';

function copilotFolder({ env, home }: Places): string {
  return env.COPILOT_HOME || join(home, '.copilot');
}

function roots(places: Places): [string, string] {
  return [join(copilotFolder(places), 'session-state'), join(copilotFolder(places), 'history-session-state')];
}

function idOf(file: string): string {
  const name = basename(file);
  return name === EVENTS ? basename(dirname(file)) : name.replace(/^session_|(_\d+)?\.jsonl?$/g, '');
}

function folderSource(folder: string): SessionSource | null {
  return fileSource('copilot', join(folder, EVENTS), new SessionFolder(folder).files);
}

/** Oldest layout first: a resumed session moves on to a newer one, and may leave its old file behind. */
function discover(places: Places): SessionSource[] {
  const [current, oldest] = roots(places);
  const flat = [...filesIn(oldest, '.json').sort(), ...filesIn(current, '.jsonl')];
  const sources = [
    ...flat.map((file) => fileSource('copilot', file)),
    ...foldersIn(current).map(folderSource),
  ].filter((source) => source !== null);
  return [...new Map(sources.map((source) => [idOf(source.file), source])).values()];
}

function open({ file }: SessionSource): SessionReader {
  if (file.endsWith('.json')) {
    const document = new WholeJson(file);
    return keepingRows(async () => {
      const log = new CopilotLog(idOf(file));
      for (const event of chatEvents(asObject(await document.read()))) log.add(event);
      return log.transcript();
    });
  }
  const tail = new JsonlTail(file, () => new CopilotLog(idOf(file)));
  const folder = basename(file) === EVENTS ? new SessionFolder(dirname(file)) : undefined;
  return {
    async read() {
      const transcript = (await tail.read()).transcript();
      return transcript && (folder?.complete(transcript) ?? transcript);
    },
  };
}

/** A killed process leaves its lock behind, so the newest one speaks for the session. */
function presence({ file }: SessionAddress): Presence | null {
  const [newest] = locksIn(dirname(file))
    .map((lock) => ({ ...lock, modifiedAt: fileSource('copilot', lock.file)?.modifiedAt ?? 0 }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  return newest ? { pid: newest.pid, waiting: false } : null;
}

function sessionFolder(nativeId: string, places: Places): string {
  return join(roots(places)[0], nativeId);
}

const runner = acpRunner({
  agent: 'copilot',
  programs: ['copilot'],
  args: ['--acp'],
  version: '1.0.102',
  loginCommand: 'copilot login',
  fileOf: (nativeId, places) => join(sessionFolder(nativeId, places), EVENTS),
  sourceOf: ({ nativeId, file }, places) =>
    folderSource(sessionFolder(nativeId, places)) ?? fileSource('copilot', file),
  sessionIsFile: false,
  isOpenElsewhere: ({ nativeId }, places, ourPid) =>
    isLockedByAnother(sessionFolder(nativeId, places), ourPid),
  checkFolder: (cwd, places) => requireTrust(cwd, copilotFolder(places)),
  misread: /^\s*\//,
  remark: /^(?:Info|Warning|Error): (?:(?<retry>.*) Retrying\b)?/,
  waitsForCommands,
  countCommands,
  compaction: { takesInstructions: true, succeeded: /^Compacted/, ignoresCancel: true },
});

export const copilot: Agent = {
  ...labelOf('copilot'),
  programs: ['copilot'],
  launch: [withPrompt('copilot', '-i')],
  hooks,
  runner,
  roots,
  discover,
  open,
  resume: ({ nativeId }) => ['copilot', `--resume=${nativeId}`],
  presence,
};
