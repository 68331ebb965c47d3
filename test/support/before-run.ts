import type { TestProject } from 'vitest/node';
import { build } from '../../native/setup/build.ts';
import { installedAgent, unpackedCopilot } from './agents/install.ts';
import { installedEditor } from './install-editor.ts';

/** So that no download counts against a test's time. One that fails is tried again, and reported, by its tests. */
const installTools = () =>
  Promise.allSettled([
    ...(['claude-code', 'codex', 'gemini', 'opencode'] as const).map(installedAgent),
    unpackedCopilot(),
    installedEditor(),
  ]);

/** Tests run the built app and command, so dist/ must match the source. */
export async function setup(project: TestProject) {
  const chosen = project.vitest.state.getPaths();
  const { testFiles } = await project.globTestFiles();
  await Promise.all([
    process.env.PICKLE_SKIP_BUILD !== '1' && build(),
    // A run of a few files installs only what they ask for.
    testFiles.every((file) => chosen.includes(file)) && installTools(),
  ]);
}
