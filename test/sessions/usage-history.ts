// Sessions that spend tokens, as the files of a home folder.
import { jsonl } from '../support/agent-home.ts';

export type Spent = [id: string, timestamp: string, model: string, input: number, output: number];

export function claudeFile(
  sessionId: string,
  cwd: string,
  responses: Spent[],
  file = `${sessionId}.jsonl`,
  more = {},
) {
  const records = responses.map(([id, timestamp, model, input_tokens, output_tokens], at) => ({
    type: 'assistant',
    uuid: id,
    parentUuid: responses[at - 1]?.[0] ?? null,
    sessionId,
    cwd,
    timestamp,
    message: {
      id,
      role: 'assistant',
      model,
      content: [{ type: 'text', text: 'Done.' }],
      stop_reason: 'end_turn',
      usage: { input_tokens, output_tokens },
    },
    ...more,
  }));
  return { [`.claude/projects/work/${file}`]: jsonl(records) };
}

/** Each window is its minutes, the share used and when it resets. */
export function codexFile(id: string, at: number, ...windows: [number, number, number][]) {
  const timestamp = new Date(at).toISOString();
  const [primary, secondary] = windows.map(([window_minutes, used_percent, resetsAt]) => ({
    window_minutes,
    used_percent,
    resets_at: Math.round(resetsAt / 1000),
  }));
  const tokens = { input_tokens: 9000, cached_input_tokens: 8000, output_tokens: 500, total_tokens: 9500 };
  const event = (payload: object) => ({ timestamp, type: 'event_msg', payload });
  return {
    [`.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`]: jsonl([
      { timestamp, type: 'session_meta', payload: { id, timestamp, cwd: '/work/shop' } },
      event({ type: 'user_message', message: 'Tidy up' }),
      event({
        type: 'token_count',
        info: { total_token_usage: tokens, last_token_usage: tokens },
        rate_limits: { primary, secondary },
      }),
    ]),
  };
}
