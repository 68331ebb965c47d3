// How an agent is started on a brief. Never with a flag that resumes, runs headless or approves tools.
import type { Places } from '../places.ts';

export interface LaunchMethod {
  program: string;
  /** `prompt` is the brief or, when `byFile`, a message that names its file. */
  args(brief: { prompt: string; file: string; byFile: boolean }): string[];
  /** An editor takes no prompt, so this file in the project points to the brief for a while. */
  instructionFile?: string;
  /** For what it needs besides its program. */
  isAvailable?(places: Places): boolean;
}

export function withPrompt(program: string, ...flags: string[]): LaunchMethod {
  return { program, args: ({ prompt }) => [...flags, prompt] };
}

export function inEditor(program: string, instructionFile: string): LaunchMethod {
  return { program, args: () => ['.'], instructionFile };
}
