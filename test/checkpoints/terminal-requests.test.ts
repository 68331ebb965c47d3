// The real interactive Claude Code, with our hooks, answered from the host or in its own terminal.
import { appendFileSync, existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { commandLine } from '../../native/os/shell-words.ts';
import { terminalWorld } from '../support/agents/in-terminal.ts';
import { installedAgent } from '../support/agents/install.ts';
import { textOf } from '../support/model.ts';
import { claude, hookWorld, passes, PICKLE } from './hook-support.ts';

beforeAll(() => installedAgent('claude-code'), 15 * 60_000);

const PROMPT = 'Do you want';
const UNTIL_GO = `RUN sh -c 'touch began; until [ -e go ]; do sleep 0.1; done'`;

async function linked() {
  const all = await terminalWorld('claude-code');
  const { world, terminal, call, card, tileOf } = all;
  await call('changeAgentLink', { agent: 'claude-code', project: null });
  const settings = join(world.home, '.claude/settings.json');
  return {
    ...all,
    has: (file: string) => existsSync(join(world.project, file)),
    told: () => world.model.requests.at(-1)!.messages.map(textOf).join('\n'),
    settings,
    editHook(edit: (hook: { command: string; timeout: number }) => void) {
      const json = JSON.parse(readFileSync(settings, 'utf8'));
      edit(json.hooks.PermissionRequest[0].hooks[0]);
      writeFileSync(settings, JSON.stringify(json));
    },
    async start(lines: string[], mode = 'manual', ...variables: string[]) {
      world.model.scripts.set('Job', lines);
      const pane = terminal.open(...variables, 'claude', '--permission-mode', mode, 'Job');
      const id = await tileOf('Job');
      const questions = () => card(id).questions;
      const asked = async (like: object) => {
        await expect.poll(questions).toMatchObject([like]);
        return questions()[0];
      };
      const answer = async (like: object, value: string | string[] | boolean | null) =>
        call('answer', { id, questionId: (await asked(like)).id, value });
      const status = async () => (await call('summary', { id })).status;
      return { ...pane, id, questions, asked, answer, status };
    },
  };
}

it('is allowed, refused and always allowed from the host, with one alert for each request', async () => {
  const { start, world, has, told, banners } = await linked();
  // As in a terminal that a driven agent's command has opened.
  const inherited = [`${PICKLE_VARIABLE}=abc`, 'CLAUDE_CODE_ENTRYPOINT=sdk-cli'];
  const job = await start(
    [UNTIL_GO, 'RUN touch refused', "RUN sh -c 'touch always'", "RUN sh -c 'touch always'"],
    'manual',
    ...inherited,
  );
  await job.asked({ kind: 'permission', command: UNTIL_GO.slice(4) });
  await job.shows(PROMPT);
  expect(await world.json('answer', job.id, 'yes')).toMatchObject({ status: 'running' });
  await expect.poll(() => has('began')).toBe(true);
  world.write('shop/go', '');

  await job.asked({ command: 'touch refused' });
  await world.json('answer', job.id, 'no', '--reason', 'Not that file');
  const { options } = await job.asked({ command: "sh -c 'touch always'" });
  await job.answer({}, options![0]);
  await expect.poll(() => banners.at(-1)?.body).toContain('Done: Job');
  expect([has('refused'), told().includes('Not that file'), banners.length]).toEqual([false, true, 4]);
  expect(readFileSync(join(world.project, '.claude/settings.local.json'), 'utf8')).toContain('touch always');
});

it('withdraws the question at a yes, a no or Esc in the terminal, and leaves no hook waiting', async () => {
  const { start, world, has, editHook } = await linked();
  const mark = `WAITING_HOOK=${world.home}`;
  editHook((hook) => (hook.command = `${mark} ${hook.command}`));
  const job = await start([UNTIL_GO, 'RUN touch refused']);
  world.model.scripts.set('[Tool call refused by user] Later', ['RUN touch escaped']);
  const withdrawn = () =>
    expect.poll(async () => [job.questions(), await findMarked(mark)]).toEqual([[], []]);
  await job.asked({ kind: 'permission' });
  expect(await findMarked(mark)).not.toEqual([]);
  await job.shows(PROMPT);
  await expect.poll(() => (job.press('Enter'), has('began')), { interval: 500 }).toBe(true);
  await withdrawn();
  expect(await job.status()).toBe('running');
  world.write('shop/go', '');

  // A refusal with words lets the turn go on, straight to the next prompt.
  await job.asked({ command: 'touch refused' });
  await job.shows('touch refused');
  await expect.poll(() => (job.press('Down'), job.screen()), { interval: 300 }).toMatch(/❯ \d\. No/);
  job.press('Tab');
  job.press('Later');
  await job.shows('Later');
  job.press('Enter');
  await job.asked({ command: 'touch escaped' });
  await expect.poll(() => (job.press('Escape'), job.screen()), { interval: 1000 }).toContain('Interrupted');
  await withdrawn();
  expect([has('refused'), has('escaped')]).toEqual([false, false]);
});

it('has its questions answered with one alert, and its plan approved', async () => {
  const { start, told, has, banners } = await linked();
  const options = ['Red', 'Green', 'Blue'].map((label) => ({ label, description: label }));
  const questions = ['Which?', 'Which others?'].map((question, index) => ({
    ...{ question, options },
    header: `Colour ${index}`,
    multiSelect: index > 0,
  }));
  const script = [`TOOL AskUserQuestion ${JSON.stringify({ questions })}`];
  const job = await start(script, 'plan');
  await job.asked({ kind: 'select' });
  const [planFile] = /\/\S+\/plans\/\S+\.md/.exec(told())!;
  script.push(`WRITE ${planFile} Paint it.`, 'TOOL ExitPlanMode {}', 'WRITE wall.txt red');
  await job.answer({ kind: 'select', title: 'Which?' }, 'Red');
  await job.answer({ title: 'Which others?' }, ['Green', 'Blue']);
  const plan = await job.asked({ kind: 'plan', message: expect.stringContaining('Paint it.') });
  expect([told(), banners.length]).toEqual([expect.stringMatching(/"Red".*"Green, Blue"/), 2]);
  await job.answer({}, plan.options![0]);
  await expect.poll(() => has('wall.txt')).toBe(true);
});

it.for(['the terminal answers', 'the host ends'])(
  'returns the words for a first question if %s before the last',
  async (ending) => {
    const { start, restart, card } = await linked();
    const options = ['Red', 'Green'].map((label) => ({ label, description: label }));
    const questions = ['Walls?', 'Doors?'].map((question) => ({
      question,
      options,
      header: question,
      multiSelect: false,
    }));
    const job = await start(Array(2).fill(`TOOL AskUserQuestion ${JSON.stringify({ questions })}`));
    const answerFirst = async (words: string) => {
      await job.answer({ title: 'Walls?' }, words);
      await job.asked({ title: 'Doors?' });
    };
    await answerFirst('Sent');
    await job.answer({}, 'Red');

    await answerFirst('Unsent');
    if (ending === 'the host ends') await restart();
    else await expect.poll(() => (job.press('Escape'), job.questions()), { interval: 1000 }).toEqual([]);
    await expect.poll(() => card(job.id).draft.text).toBe('Unsent');
  },
);

it('leaves the prompt to the terminal after a cancel, a time-out or the end of the host', async () => {
  const { start, has, editHook, restart, banners } = await linked();
  editHook((hook) => (hook.timeout = 4));
  const files = ['cancelled', 'late', 'hostless'];
  const job = await start(files.map((file) => `RUN touch ${file}`));
  const endings = [() => job.answer({}, null), () => undefined, restart];
  for (const [index, file] of files.entries()) {
    await job.asked({ command: `touch ${file}` });
    await endings[index]();
    await expect.poll(job.questions).toEqual([]);
    await job.shows(PROMPT);
    expect([has(file), banners.length]).toEqual([false, index + 1]);
    await expect.poll(() => has(file) || (job.press('Enter'), false), { interval: 1000 }).toBe(true);
  }
});

it('lengthens the time-out that an earlier release installed, and withdraws from a session that is archived', async () => {
  const { start, editHook, settings, call, world } = await linked();
  const current = JSON.parse(readFileSync(settings, 'utf8'));
  editHook((hook) => (hook.timeout = 30));
  expect((await world.cli('doctor')).code).toBe(0);
  const job = await start(['RUN touch one']);
  await job.asked({ command: 'touch one' });
  expect(JSON.parse(readFileSync(settings, 'utf8'))).toEqual(current);
  await call('archive', { id: job.id });
  await expect.poll(job.questions).toEqual([]);
  await job.shows(PROMPT);
});

it('withdraws when the call has a result though the session still waits, as with a second prompt', async () => {
  const { start, call, world } = await linked();
  const job = await start(['RUN touch one']);
  await job.asked({ command: 'touch one' });
  const { nativeId: session_id } = await call('summary', { id: job.id });
  const ended = world.write('ended.json', JSON.stringify({ ...passes('touch one'), session_id }));
  await world.paste(`${commandLine(PICKLE)} hook claude-code < ${ended}`).exited;
  await expect.poll(job.questions).toEqual([]);
  await job.shows(PROMPT);
});

it.for(['a new prompt', 'a result in the file'])(
  'withdraws a refused request, which fires no hook, at %s with no pause in the waiting',
  async (sign) => {
    const { start, call, world } = await linked();
    const job = await start(['RUN touch one']);
    await job.asked({ command: 'touch one' });
    const running = async () => (await call('show', { id: job.id })).actions.map(({ outcome }) => outcome);
    await expect.poll(running).toEqual(['running']);
    if (sign === 'a new prompt') {
      const [file] = globSync(join(world.home, '.claude/sessions/*.json'));
      const state = JSON.parse(readFileSync(file, 'utf8'));
      writeFileSync(file, JSON.stringify({ ...state, statusUpdatedAt: Date.now() }));
    } else {
      const { file } = await call('summary', { id: job.id });
      const lines = readFileSync(file!, 'utf8').split('\n');
      const use = JSON.parse(lines.find((line) => line.includes('"type":"tool_use"'))!);
      const result = { type: 'tool_result', tool_use_id: use.message.content[0].id, is_error: true };
      const entry = { ...use, type: 'user', uuid: 'refusal', parentUuid: use.uuid };
      const message = { role: 'user', content: [{ ...result, content: 'No.' }] };
      appendFileSync(file!, `${JSON.stringify({ ...entry, message })}\n`);
    }
    await expect.poll(job.questions).toEqual([]);
  },
);

it('never calls the host where there is no prompt, and gives up on one that is suspended', async () => {
  const world = await hookWorld();
  const host = await world.serve();
  host.kill('SIGSTOP');
  world.onCleanup(() => host.kill('SIGCONT'));
  const request = claude('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make' } });
  const hook = (agent: string, attended: number) =>
    world.start(['env', `CLAUDE_CODE_SESSION_ATTENDED=${attended}`, ...PICKLE, 'hook', agent], request);
  const asking = hook('claude-code', 1);
  const silent = { code: 0, stdout: '', stderr: '' };
  expect(await hook('claude-code', 0).done).toMatchObject(silent);
  expect(await hook('codex', 1).done).toMatchObject(silent);
  expect(asking.child.exitCode).toBeNull();
  expect(await asking.done).toMatchObject(silent);
});
