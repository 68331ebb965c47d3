// The samples of agents that keep a JSON Lines log.
import { jsonl } from '../../support/agent-home.ts';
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

const REPLACEMENT = { old_string: EDIT.before, new_string: EDIT.after };
const FULL_PATH = `${CWD}/${EDIT.path}`;

export const pi: Sample = {
  format: 'log',
  write(id, steps) {
    const message = (role: string, more: object) => ({ type: 'message', message: { role, ...more } });
    const tool = (name: string, args: object, isError: boolean) => [
      message('assistant', {
        content: [{ type: 'toolCall', id: name, name, arguments: args }],
        stopReason: 'toolUse',
      }),
      message('toolResult', { toolCallId: name, content: [textBlock(isError ? FAILURE : 'Done')], isError }),
    ];
    const entries = recordsOf(steps, {
      prompt: (text) => [message('user', { content: [textBlock(text)] })],
      reply: (text) => [message('assistant', { content: [textBlock(text)], stopReason: 'stop' })],
      edit: () =>
        tool('edit', { path: EDIT.path, edits: [{ oldText: EDIT.before, newText: EDIT.after }] }, false),
      failingCommand: () => tool('bash', { command: COMMAND }, true),
      compaction: () => [{ type: 'compaction', summary: SUMMARY, tokensBefore: 900 }],
      limit: () => [message('assistant', { content: [], stopReason: 'error', errorMessage: LIMIT })],
    }).map((entry, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, timestamp: AT, ...entry }));
    const header = { type: 'session', version: 3, id, cwd: CWD, timestamp: AT };
    return { [`.pi/agent/sessions/--work-cellar--/2026-03-02_${id}.jsonl`]: jsonl([header, ...entries]) };
  },
};

export const claudeCode: Sample = {
  format: 'log',
  write(id, steps) {
    const user = (content: unknown, more = {}) => ({
      type: 'user',
      message: { role: 'user', content },
      ...more,
    });
    const reply = (block: object, stop_reason: string, more = {}) => ({
      type: 'assistant',
      message: { role: 'assistant', model: 'brine-1', content: [block], stop_reason },
      ...more,
    });
    const tool = (name: string, input: object, is_error: boolean) => [
      reply({ type: 'tool_use', id: name, name, input }, 'tool_use'),
      user([
        {
          type: 'tool_result',
          tool_use_id: name,
          is_error,
          content: is_error ? `Exit code 1\n${FAILURE}` : 'Done',
        },
      ]),
    ];
    const records = recordsOf(steps, {
      prompt: (text) => [user(text)],
      reply: (text) => [reply(textBlock(text), 'end_turn')],
      edit: () => tool('Edit', { file_path: FULL_PATH, ...REPLACEMENT }, false),
      failingCommand: () => tool('Bash', { command: COMMAND }, true),
      compaction: () => [
        {
          type: 'system',
          subtype: 'compact_boundary',
          parentUuid: null,
          compactMetadata: { preTokens: 900 },
        },
        user(SUMMARY, { isCompactSummary: true }),
      ],
      limit: () => [
        reply(textBlock(LIMIT), 'stop_sequence', { isApiErrorMessage: true, error: 'rate_limit' }),
      ],
    }).map((record, n) => {
      const before = n ? `r${n - 1}` : null;
      const links = { parentUuid: before, ...('parentUuid' in record && { logicalParentUuid: before }) };
      return { uuid: `r${n}`, ...links, sessionId: id, cwd: CWD, timestamp: AT, ...record };
    });
    return { [`.claude/projects/-work-cellar/${id}.jsonl`]: jsonl(records) };
  },
};

export const codex: Sample = {
  format: 'log',
  write(id, steps) {
    const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
    const item = (type: string, more: object) => event('item_completed', { item: { type, ...more } });
    const unified_diff = `@@ -1 +1 @@\n-${EDIT.before}\n+${EDIT.after}\n`;
    const records = recordsOf(steps, {
      prompt: (text) => [event('task_started'), item('UserMessage', { content: [textBlock(text)] })],
      reply: (text) => [
        item('AgentMessage', { content: [textBlock(text)] }),
        event('task_complete', { last_agent_message: text }),
      ],
      edit: () => [item('FileChange', { changes: { [FULL_PATH]: { type: 'update', unified_diff } } })],
      failingCommand: () => [
        item('CommandExecution', {
          command: ['/bin/bash', '-lc', COMMAND],
          exit_code: 1,
          aggregated_output: FAILURE,
        }),
      ],
      compaction: () => [{ type: 'compacted', payload: { message: SUMMARY } }],
      limit: () => [event('error', { message: LIMIT })],
    });
    const log = [{ type: 'session_meta', payload: { id, cwd: CWD } }, ...records];
    return {
      [`.codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-${id}.jsonl`]: jsonl(
        log.map((record, ordinal) => ({ timestamp: AT, ordinal, ...record })),
      ),
    };
  },
};

export const gemini: Sample = {
  format: 'log',
  write(id, steps) {
    const reply = (content: string, more = {}) => ({
      type: 'gemini',
      content,
      tokens: { output: 5 },
      ...more,
    });
    const tool = (name: string, args: object, output: string) =>
      reply('', {
        toolCalls: [
          { name, args, status: 'success', result: [{ functionResponse: { response: { output } } }] },
        ],
      });
    const messages = recordsOf(steps, {
      prompt: (text) => [{ type: 'user', content: [{ text }] }],
      reply: (text) => [reply(text)],
      edit: () => [tool('replace', { file_path: EDIT.path, ...REPLACEMENT }, 'Done')],
      failingCommand: () => [
        tool('run_shell_command', { command: COMMAND }, `Output: ${FAILURE}\nExit Code: 1`),
      ],
      compaction: () => [
        { type: 'user', content: [{ text: `<state_snapshot>${SUMMARY}</state_snapshot>` }] },
      ],
      limit: () => [{ type: 'error', content: `[API Error: ${LIMIT}]` }],
    }).map((message, n) => ({ id: `m${n}`, timestamp: AT, ...message }));
    return {
      [`.gemini/tmp/cellar/chats/session-${id}.jsonl`]: jsonl([
        { sessionId: id, startTime: AT },
        ...messages,
      ]),
      '.gemini/tmp/cellar/.project_root': CWD,
    };
  },
};

export const copilot: Sample = {
  format: 'log',
  write(id, steps) {
    const event = (type: string, data: object) => ({ type, data });
    const tool = (name: string, args: object, result: object) => [
      event('assistant.message', {
        content: '',
        toolRequests: [{ toolCallId: name, name, arguments: args }],
      }),
      event('tool.execution_start', { toolCallId: name, toolName: name, arguments: args }),
      event('tool.execution_complete', { toolCallId: name, success: true, ...result }),
    ];
    const events = recordsOf(steps, {
      prompt: (content) => [event('user.message', { content })],
      reply: (content) => [event('assistant.message', { content, toolRequests: [] })],
      edit: () => tool('edit', { path: FULL_PATH, old_str: EDIT.before, new_str: EDIT.after }, {}),
      failingCommand: () =>
        tool('bash', { command: COMMAND }, { result: { content: FAILURE }, shellExecution: { exitCode: 1 } }),
      compaction: () => [event('session.compaction_complete', { success: true, summaryContent: SUMMARY })],
      limit: () => [event('session.error', { errorType: 'rate_limit', message: LIMIT })],
    });
    const log = [event('session.start', { sessionId: id, context: { cwd: CWD } }), ...events];
    return {
      [`.copilot/session-state/${id}/events.jsonl`]: jsonl(
        log.map((one, n) => ({ id: `e${n}`, timestamp: AT, ...one })),
      ),
    };
  },
};

export const droid: Sample = {
  format: 'log',
  write(id, steps) {
    const message = (role: string, block: object) => ({
      type: 'message',
      message: { role, content: [block] },
    });
    const outcome = (reason: string) => ({ type: 'agent_turn_outcome', reason });
    const tool = (name: string, input: object, content: string, is_error: boolean) => [
      message('assistant', { type: 'tool_use', id: name, name, input }),
      message('user', { type: 'tool_result', tool_use_id: name, content, is_error }),
    ];
    const records = recordsOf(steps, {
      prompt: (text) => [message('user', textBlock(text))],
      reply: (text) => [message('assistant', textBlock(text)), outcome('completed')],
      edit: () =>
        tool(
          'Edit',
          { file_path: FULL_PATH, old_str: EDIT.before, new_str: EDIT.after },
          '{"success":true}',
          false,
        ),
      failingCommand: () => tool('Execute', { command: COMMAND }, FAILURE, true),
      compaction: () => [{ type: 'compaction_state', summaryText: SUMMARY }],
      limit: () => [outcome('model_rate_limited')],
    }).map((record, n) => ({ id: `m${n}`, timestamp: AT, ...record }));
    return {
      [`.factory/sessions/-work-cellar/${id}.jsonl`]: jsonl([
        { type: 'session_start', id, cwd: CWD },
        ...records,
      ]),
    };
  },
};

export const cursor: Sample = {
  format: 'log',
  lacks: ['failingCommand', 'compaction'],
  write(id, steps) {
    const line = (role: string, block: object) => ({ role, message: { content: [block] } });
    const lines = recordsOf(steps, {
      prompt: (text) => [line('user', textBlock(`<user_query>\n${text}\n</user_query>`))],
      reply: (text) => [line('assistant', textBlock(text)), { type: 'turn_ended', status: 'success' }],
      edit: () => [
        line('assistant', {
          type: 'tool_use',
          name: 'StrReplace',
          input: { path: FULL_PATH, ...REPLACEMENT },
        }),
      ],
      limit: () => [{ type: 'turn_ended', status: 'error', error: LIMIT }],
    });
    return {
      [`.cursor/projects/work-cellar/agent-transcripts/${id}/${id}.jsonl`]: jsonl(lines),
      '.cursor/projects/work-cellar/.workspace-trusted': JSON.stringify({ workspacePath: CWD }),
    };
  },
};
