// The samples of agents that keep a JSON document or Markdown.
import {
  AT,
  COMMAND,
  CWD,
  EDIT,
  FAILURE,
  LIMIT,
  recordsOf,
  type Sample,
  SUMMARY,
  textBlock,
} from './story.ts';

export const cline: Sample = {
  format: 'document',
  write(id, steps) {
    const message = (role: string, block: object, metadata = {}) => ({ role, content: [block], metadata });
    const tool = (name: string, input: object, content: unknown) => [
      message('assistant', { type: 'tool_use', id: name, name, input }),
      message('user', { type: 'tool_result', tool_use_id: name, content }),
    ];
    const messages = recordsOf(steps, {
      prompt: (text) => [message('user', textBlock(`<user_input mode="act">${text}</user_input>`))],
      reply: (text) => [message('assistant', textBlock(text))],
      edit: () =>
        tool('editor', { path: EDIT.path, old_text: EDIT.before, new_text: EDIT.after }, '{"success":true}'),
      failingCommand: () =>
        tool('run_commands', { commands: [COMMAND] }, [{ error: FAILURE, success: false }]),
      compaction: () => [
        message('user', textBlock(SUMMARY), { kind: 'compaction_summary', summary: SUMMARY }),
      ],
      limit: () => [message('assistant', textBlock(LIMIT), { displayRole: 'error' })],
    }).map((one, n) => ({ id: `m${n}`, ts: Date.parse(AT), ...one }));
    return {
      [`.cline/data/sessions/${id}/${id}.messages.json`]: JSON.stringify({ sessionId: id, messages }),
      [`.cline/data/sessions/${id}/${id}.json`]: JSON.stringify({ cwd: CWD, status: 'idle' }),
    };
  },
};

export const continueSample: Sample = {
  format: 'document',
  lacks: ['limit'],
  write(id, steps) {
    const item = (role: string, content: string, more = {}) => ({ message: { role, content }, ...more });
    const tool = (name: string, args: object, status: string, content: string) => {
      const toolCall = { function: { name, arguments: JSON.stringify(args) } };
      return [item('assistant', '', { toolCallStates: [{ toolCall, status, output: [{ content }] }] })];
    };
    const history = recordsOf(steps, {
      prompt: (text) => [item('user', text)],
      reply: (text) => [item('assistant', text)],
      edit: () =>
        tool(
          'Edit',
          { file_path: EDIT.path, old_string: EDIT.before, new_string: EDIT.after },
          'done',
          'Done',
        ),
      failingCommand: () => tool('Bash', { command: COMMAND }, 'errored', FAILURE),
      compaction: () => [item('assistant', SUMMARY, { conversationSummary: SUMMARY })],
    });
    return {
      [`.continue/sessions/${id}.json`]: JSON.stringify({ sessionId: id, workspaceDirectory: CWD, history }),
    };
  },
};

/** Its history lies in the project, here `cellar` in the home folder, and names no id. */
export const aider: Sample = {
  format: 'text',
  lacks: ['failingCommand', 'compaction'],
  write(_id, steps) {
    const block = `${EDIT.path}\n\`\`\`\n<<<<<<< SEARCH\n${EDIT.before}\n=======\n${EDIT.after}\n>>>>>>> REPLACE\n\`\`\``;
    const passages = recordsOf<string>(steps, {
      prompt: (text) => [text.replace(/^.*$/gm, '#### $&  ')],
      reply: (text) => [text],
      edit: () => [block, `> Applied edit to ${EDIT.path}  `],
      limit: () => [`> litellm.RateLimitError: ${LIMIT}  `],
    });
    const history = ['\n# aider chat started at 2026-03-02 10:00:00', ...passages].join('\n\n');
    return { 'cellar/.aider.chat.history.md': `${history}\n` };
  },
};
