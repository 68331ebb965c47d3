// How each agent is started with a first message.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Places } from '../../agents/agent.ts';
import { cline } from '../../agents/cline/index.ts';
import {
  defaultBudget,
  TARGET_IDS,
  TARGET_NAMES,
  type TargetId,
  type TargetInfo,
} from '../../api/model/handoff.ts';

export interface Opening {
  /** The brief, or a message that names its file. */
  prompt: string;
  file: string;
  byFile: boolean;
}

export interface Way {
  program: string;
  args(opening: Opening): string[];
  /** An editor takes no prompt, so this file in the project points to the brief for a while. */
  instructionFile?: string;
}

/** Never with a flag that resumes, runs headless or approves tools. */
function withPrompt(program: string, ...flags: string[]): Way {
  return { program, args: ({ prompt }) => [...flags, prompt] };
}

function editor(program: string, instructionFile: string): Way {
  return { program, args: () => ['.'], instructionFile };
}

/** The first that is installed is taken. */
const WAYS: Record<TargetId, Way[]> = {
  pi: [withPrompt('pi')],
  'claude-code': [withPrompt('claude')],
  codex: [withPrompt('codex')],
  // `-i` beside `--resume` makes Gemini delete the session. Its file tools stay inside the folders it is given.
  gemini: [
    {
      program: 'gemini',
      args: ({ prompt, file, byFile }) => [
        ...(byFile ? ['--include-directories', dirname(file)] : []),
        '-i',
        prompt,
      ],
    },
  ],
  copilot: [withPrompt('copilot', '-i')],
  opencode: [withPrompt('opencode', '--prompt')],
  kilo: [withPrompt('kilo', '--prompt'), withPrompt('kilocode', '--prompt')],
  // Cline's command approves every tool unless it is told not to.
  cline: [withPrompt('cline', '--auto-approve', 'false', '-i'), editor('code', 'AGENTS.md')],
  continue: [withPrompt('cn')],
  droid: [withPrompt('droid')],
  cursor: [withPrompt('cursor-agent'), editor('cursor', 'AGENTS.md')],
  aider: [{ program: 'aider', args: ({ file }) => ['--read', file] }],
  antigravity: [withPrompt('agy', '-i'), editor('antigravity', 'GEMINI.md')],
  vscode: [withPrompt('code', 'chat')],
};

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string, { env, platform }: Places): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isProgram);
}

function hasClineExtension(places: Places): boolean {
  return cline.roots(places).some((root) => root.includes('saoudrizwan') && existsSync(root));
}

/** With the whole path of its program: a new terminal may have another PATH. */
export function installedWay(target: TargetId, places: Places): Way | undefined {
  for (const way of WAYS[target]) {
    if (target === 'cline' && way.instructionFile && !hasClineExtension(places)) continue;
    const program = onPath(way.program, places);
    if (program) return { ...way, program };
  }
  return undefined;
}

export function bundledPiWay(launcher: string): Way {
  return withPrompt(launcher);
}

export function programOf(target: TargetId): string {
  return WAYS[target][0]?.program ?? target;
}

export function listTargets(places: Places): TargetInfo[] {
  return TARGET_IDS.map((id) => ({
    id,
    name: TARGET_NAMES[id],
    installed: id === 'pi' || installedWay(id, places) !== undefined,
    budget: defaultBudget(id),
  }));
}
