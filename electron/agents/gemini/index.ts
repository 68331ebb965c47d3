import { basename, dirname, extname, join } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { acpRunner } from '../acp/runner.ts';
import { fileSource, filesIn, foldersIn } from '../kit/files/discovery.ts';
import { asObject } from '../../base/json.ts';
import { JsonlTail } from '../kit/files/jsonl-tail.ts';
import { labelOf } from '../../api/model/agents.ts';
import type { Agent, Places, SessionReader, SessionSource } from '../agent.ts';
import { hooks } from './hooks.ts';
import { keepingRows } from '../kit/same-rows.ts';
import { filesUnder, sideText } from '../kit/files/side-files.ts';
import { WholeJson } from '../kit/files/whole-file.ts';
import { GeminiLog } from './read/log.ts';
import { isHashed, pathsNamedIn, workingFolder } from './read/project.ts';

const CHATS = 'chats';

function roots({ env, home }: Places): string[] {
  return [join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp')];
}

function nameOf(file: string): string {
  return basename(file, extname(file));
}

/** Upgrades leave copies behind: a `.json` beside its `.jsonl`, and a hashed folder beside its named one. */
function discover(places: Places): SessionSource[] {
  const projects = roots(places).flatMap(foldersIn);
  const chatsOf = (project: string): string[] => filesUnder(join(project, CHATS), '', 1);
  const named = projects.filter((project) => !isHashed(project)).flatMap(chatsOf);
  const moved = new Set(named.map(nameOf));
  const hashed = projects.filter(isHashed).flatMap(chatsOf);
  const files = new Set([...named, ...hashed.filter((file) => !moved.has(nameOf(file)))]);
  return [...files]
    .filter((file) => file.endsWith('.jsonl') || (file.endsWith('.json') && !files.has(`${file}l`)))
    .flatMap((file) => fileSource('gemini', file) ?? []);
}

function open({ file }: SessionSource, places: Places): SessionReader {
  // A subagent's file is in a folder named after its parent.
  const parentId = basename(dirname(file)) === CHATS ? null : basename(dirname(file));
  const project = join(file, parentId ? '../../..' : '../..');
  const createLog = (hints: string[] = []): GeminiLog =>
    new GeminiLog({
      name: nameOf(file),
      parentId,
      cwd: workingFolder(project, [...places.projects, ...hints]),
    });
  if (file.endsWith('.jsonl')) {
    const tail = new JsonlTail(file, createLog);
    return { read: async () => (await tail.read()).transcript() };
  }
  const document = new WholeJson(file);
  return keepingRows(async () => {
    const session = asObject(await document.read());
    const log = createLog(pathsNamedIn(session));
    log.add(session);
    return log.transcript();
  });
}

/** A file's name ends in the start of its session's id. */
function fileOf(nativeId: string, places: Places): string | undefined {
  return roots(places)
    .flatMap(foldersIn)
    .flatMap((project) => filesIn(join(project, CHATS), `-${nativeId.slice(0, 8)}.jsonl`))[0];
}

/** The request names only the plan's file. Another tool's title can be the model's own words. */
function planIn({ toolCallId, title }: ToolCallUpdate): string | undefined {
  const file = /^Requesting plan approval for: (.+)$/.exec(title ?? '')?.[1];
  return file && toolCallId.startsWith('exit_plan_mode__') ? sideText(file) : undefined;
}

const runner = acpRunner({
  agent: 'gemini',
  programs: ['gemini'],
  args: ['--acp'],
  // Otherwise it starts itself a second time, and the first process only waits.
  env: { GEMINI_CLI_NO_RELAUNCH: 'true' },
  version: '0.72.0',
  loginCommand: 'gemini',
  fileOf,
  // Loading a session from before the log moves it into one.
  sourceOf: ({ file }) => fileSource('gemini', `${file}l`) ?? fileSource('gemini', file),
  sessionIsFile: true,
  // It runs `$word` as a command too, and a load drops each prompt that begins in one of these ways.
  misread: /^\s*([/$?]|<(session_context|hook_context|state_snapshot|scratchpad)>)/,
  remark: /^\[(?:MODE_UPDATE\] (?<mode>\w+)|Retry \d+\/(?<attempts>\d+)\] (?<retry>[^]*))/,
  leftRunning: /\bbackground\W+PID: (\d+)/,
  planIn,
  goesOnAfterRefusal: true,
});

export const gemini: Agent = {
  ...labelOf('gemini'),
  programs: ['gemini'],
  // `-i` beside `--resume` makes Gemini delete the session. Its file tools stay inside the folders it is given.
  launch: [
    {
      program: 'gemini',
      args: ({ prompt, file, byFile }) => [
        ...(byFile ? ['--include-directories', dirname(file)] : []),
        '-i',
        prompt,
      ],
    },
  ],
  hooks,
  runner,
  roots,
  discover,
  open,
  resume: ({ nativeId }) => ['gemini', '--resume', nativeId],
};
