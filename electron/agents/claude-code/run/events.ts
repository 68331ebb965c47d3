// Turns Claude Code's account of a turn into the events of any run.
import { phrase, verbatim } from '../../../api/language.ts';
import { inert } from '../../../api/wording/words.ts';
import { asNumber, asObject, asString, type JsonObject } from '../../../base/json.ts';
import { linesOf } from '../../kit/answers.ts';
import type { RunEvent } from '../../runner.ts';
import { NAME } from './process.ts';

export class EventTranslator {
  /** From its first word of work until it says that it is idle, which may be several results later. */
  private work: 'none' | 'turn' | 'compaction' = 'none';
  private ending: { aborted: boolean; error?: string } = { aborted: false };
  private compaction: { compacted: boolean; tokensAfter?: number } | undefined;
  private isRetrying = false;

  get isInTurn(): boolean {
    return this.work === 'turn';
  }

  get isBusy(): boolean {
    return this.work !== 'none';
  }

  modelAnswers(): RunEvent[] {
    if (!this.isRetrying) return [];
    this.isRetrying = false;
    return [{ type: 'retrying', notice: null }];
  }

  /** It runs `/compact` as a turn, but nothing of the conversation's begins or ends. */
  expectCompaction(): RunEvent[] {
    if (this.work === 'none') this.work = 'compaction';
    return this.beginCompaction();
  }

  translate(message: JsonObject): RunEvent[] {
    if (message.type === 'result') return this.noteResult(message);
    switch (message.subtype) {
      case 'session_state_changed':
        return message.state === 'idle' ? this.rest() : this.beginTurn();
      case 'status':
        if (message.status === 'compacting') return this.beginCompaction();
        if (message.compact_result !== 'failed' || this.work === 'compaction') return [];
        return [
          { type: 'notice', kind: 'error', phrase: verbatim(asString(message.compact_error) ?? '') },
          ...this.endCompaction(),
        ];
      case 'compact_boundary': {
        const started = this.beginCompaction();
        this.compaction = {
          compacted: true,
          tokensAfter: asNumber(asObject(message.compact_metadata).post_tokens),
        };
        return this.work === 'compaction' ? [] : [...started, ...this.endCompaction()];
      }
      case 'api_retry': {
        this.isRetrying = true;
        const [attempt = 0, maxAttempts = 0] = [asNumber(message.attempt), asNumber(message.max_retries)];
        const cause = [asNumber(message.error_status), asString(message.error)?.replaceAll('_', ' ')];
        return [
          { type: 'retrying', notice: { attempt, maxAttempts, cause: cause.filter(Boolean).join(' ') } },
        ];
      }
      case 'informational':
        if (message.level !== 'warning' || message.prevent_continuation) return [];
        return [{ type: 'notice', kind: 'system', phrase: verbatim(inert(asString(message.content) ?? '')) }];
      case 'session_writes_lost': {
        const words = phrase(
          'The disk is full, so {{agent}} cannot write its session file. Free some space, then try again.',
          { agent: NAME },
        );
        return [{ type: 'notice', kind: 'error', phrase: words }];
      }
      default:
        return [];
    }
  }

  /** A failed turn can have the subtype `success`. */
  private noteResult({ terminal_reason: reason, is_error: failed, result, errors }: JsonObject): RunEvent[] {
    const aborted = asString(reason)?.startsWith('aborted') ?? false;
    this.ending = { aborted, ...(failed === true && !aborted && { error: linesOf(result, errors) }) };
    return [];
  }

  private beginTurn(): RunEvent[] {
    if (this.work !== 'none') return [];
    this.work = 'turn';
    this.ending = { aborted: false };
    return [{ type: 'turn_started' }];
  }

  private rest(): RunEvent[] {
    const { isInTurn } = this;
    this.work = 'none';
    return [...this.endCompaction(), ...(isInTurn ? [{ type: 'turn_ended' as const, ...this.ending }] : [])];
  }

  private beginCompaction(): RunEvent[] {
    if (this.compaction) return [];
    this.compaction = { compacted: false };
    return [{ type: 'compaction_started' }];
  }

  private endCompaction(): RunEvent[] {
    const { compaction } = this;
    this.compaction = undefined;
    return compaction ? [{ type: 'compaction_ended', ...compaction }] : [];
  }
}
