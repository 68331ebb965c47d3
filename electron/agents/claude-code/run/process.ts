import { findProgram } from '../../../../native/os/programs.ts';
import { AGENT_NAMES } from '../../../api/model/agents.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { AgentProcess } from '../../kit/run/agent-process.ts';
import { notInstalled } from '../../kit/run/refusals.ts';
import type { RunRequest } from '../../runner.ts';

export const NAME = AGENT_NAMES['claude-code'];
export const PROGRAM = 'claude';
export const EXIT_GRACE_MS = 5000;

const STREAMING = [
  ...['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
  ...['--include-partial-messages', '--permission-prompt-tool', 'stdio'],
];

/** Claude Code in stream-json mode, and the control requests that go each way. */
export class ClaudeProcess {
  readonly child: AgentProcess;

  constructor({ cwd, places }: RunRequest, args: string[], onMessage: (message: JsonObject) => void) {
    const program = findProgram(PROGRAM, places.env);
    if (!program) throw notInstalled(NAME, PROGRAM);
    const env = {
      ...places.env,
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
      // A host that one of its commands started has these, which describe that other session.
      CLAUDECODE: undefined,
      CLAUDE_CODE_ENTRYPOINT: undefined,
      CLAUDE_CODE_CHILD_SESSION: undefined,
      CLAUDE_CODE_SESSION_ID: undefined,
    };
    this.child = new AgentProcess(
      {
        name: NAME,
        program,
        args: [...STREAMING, ...args],
        cwd,
        env,
        graceMs: EXIT_GRACE_MS,
        needsWatchdog: true,
      },
      (message) => {
        const response = asObject(message.response);
        if (message.type === 'control_response')
          this.child.settle(asString(response.request_id) ?? '', response);
        else onMessage(message);
      },
    );
  }

  async request(subtype: string, fields: object = {}): Promise<JsonObject> {
    const answer = await this.child.request((id) => ({
      type: 'control_request',
      request_id: id,
      request: { subtype, ...fields },
    }));
    if (answer.subtype !== 'success') throw new Error(asString(answer.error) ?? subtype);
    return asObject(answer.response);
  }

  respond(requestId: string, response: object): void {
    this.child.write({
      type: 'control_response',
      response: { subtype: 'success', request_id: requestId, response },
    });
  }

  decline(requestId: string, error: string): void {
    this.child.write({
      type: 'control_response',
      response: { subtype: 'error', request_id: requestId, error },
    });
  }
}
