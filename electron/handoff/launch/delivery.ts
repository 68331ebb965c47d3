// Gets a finished brief to its reader: as a file, or as the command that starts an agent on it.
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { appFile } from '../../../native/app-files.ts';
import { writeLauncher } from '../../../native/os/launcher.ts';
import type { Places } from '../../agents/agent.ts';
import { type LaunchMethod, withPrompt } from '../../agents/kit/launch.ts';
import { AGENT_NAMES, BUNDLED_AGENT, type TargetId } from '../../api/model/agents.ts';
import type { SessionBrief } from '../../api/model/handoff.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import { addPointer } from './pointers.ts';
import { installedLaunchMethod, programOf } from './targets.ts';

/** Far below any system's limit for one argument, and still readable in a terminal. */
const MAX_ARGUMENT_BYTES = 16_000;
const MAX_OPENING_CHARS = 2_000;

export interface Launch {
  argv: string[];
  cwd: string;
  /** The instruction file that points to the brief, for a target that takes no prompt. */
  pointer: string | null;
}

/** Outside the project, so that `git status` stays clean. */
export function defaultFile(dataFolder: string, sessionId: string, name: string): string {
  return join(dataFolder, 'handoffs', sessionId, name);
}

export function briefFile(dataFolder: string, { session }: SessionBrief, target?: TargetId): string {
  return defaultFile(dataFolder, session.id, target ? `brief-for-${target}.md` : 'brief.md');
}

export function saveText(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
  } catch (error) {
    throw new Refusal('{{file}} cannot be written ({{cause}}).', { file, cause: causeOf(error) });
  }
}

function launchMethodFor(target: TargetId, dataFolder: string, places: Places): LaunchMethod {
  const method = installedLaunchMethod(target, places);
  if (method) return method;
  if (target === BUNDLED_AGENT)
    return withPrompt(writeLauncher(join(dataFolder, 'bin'), 'pi', appFile('dist', 'pi-entry.js')));
  throw new Refusal('{{agent}} is not installed: there is no “{{program}}” on the PATH.', {
    agent: AGENT_NAMES[target],
    program: programOf(target),
  });
}

/** With the brief's title and goal, so that the new session is named after its work and can be handed on in turn. */
function promptNaming(file: string, brief: string, places: Places): string {
  const request = `Read the whole handoff brief in ${file} first, and follow its resume instructions.`;
  const [opening = ''] = brief.split(/\n(?=## (?!Goal|Standing))/, 1);
  // On Windows an argument passes through cmd.exe, where a session's text would not stay text.
  if (places.platform === 'win32') return request;
  return `${opening.length > MAX_OPENING_CHARS ? opening.slice(0, opening.lastIndexOf('\n', MAX_OPENING_CHARS)) : opening}\n## The rest\n\n${request}`;
}

/** `file` holds the brief already. */
export function prepareLaunch(
  { text, session: { cwd } }: SessionBrief,
  file: string,
  target: TargetId,
  { dataFolder, places }: { dataFolder: string; places: Places },
): Launch {
  if (cwd === null || !existsSync(cwd) || !statSync(cwd).isDirectory())
    throw new Refusal(
      'The session’s folder is not here ({{folder}}). Name another with “pickle handoff --project”.',
      { folder: cwd ?? '?' },
    );
  const method = launchMethodFor(target, dataFolder, places);
  const byFile = places.platform === 'win32' || Buffer.byteLength(text) > MAX_ARGUMENT_BYTES;
  const prompt = byFile ? promptNaming(file, text, places) : text;
  const pointer = method.instructionFile ? join(cwd, method.instructionFile) : null;
  if (pointer) addPointer(dataFolder, pointer, file);
  return { argv: [method.program, ...method.args({ prompt, file, byFile })], cwd, pointer };
}
