// Turns what was said in one run into a session.
import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { absolutePath } from '../../kit/rows.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import { commandFacts } from '../../kit/command-facts.ts';
import { Conversation } from '../../kit/conversation.ts';
import { joinDiffs, type SearchReplace, searchReplaceBlocks } from '../../kit/markdown-forms.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';
import type { Passage } from './speakers.ts';

const OWN_COMMAND = /^(?:!|\/run |\/test |\/(?=git ))([^]+)/;
const CHAT_COMMAND = /^\/(?:ask|code|architect|context|help) ([^]+)/;
const MODEL = /^(?:Main model|Models?): ([^\s,]+)/;
const EDITED = /^(?:Applied edit to|Creating empty file) (.+)/;
const EDIT_FAILED = /^## SearchReplaceNoExactMatch: .* lines in (.+)/;
const MODEL_ERROR = /^(litellm\.\w+|\w+Error: .*\b(litellm|Error code)\b|Model \S+ has hit a token limit)/;

/** `638`, `5,244` or `5.2k`. */
function tokensCalled(label: string, report: string): number {
  const [, digits = '', scale] = new RegExp(` ([\\d,.]{1,15})([kM])? (?:${label})\\b`).exec(report) ?? [];
  return tokenCount(Math.round(Number(digits.replaceAll(',', '')) * (scale === 'M' ? 1e6 : scale ? 1e3 : 1)));
}

class Chat {
  readonly timeline = new Conversation();
  private blocks: SearchReplace[] = [];
  private readonly edited = new Set<string>();
  /** What `/ask` and its like go on to log a second time. */
  private echo: string | undefined;
  /** Held back until it is clear that no retry follows. */
  private error: { place: RowPlace; text: string } | undefined;

  constructor(private readonly cwd: string | null) {}

  typed(place: RowPlace, text: string): void {
    const { echo, timeline } = this;
    this.echo = CHAT_COMMAND.exec(text)?.[1]?.trim();
    if (text === '<blank>' || text.trim() === echo) return;
    this.reportError();
    const command = OWN_COMMAND.exec(text)?.[1];
    if (command) {
      timeline.add({ ...this.commandRow(place, command), byPerson: 'shared' });
      return;
    }
    const { ending } = timeline;
    timeline.prompt(place, text);
    // Other slash commands start no turn.
    if (text.startsWith('/') && !this.echo) timeline.ending = ending;
  }

  replied(place: RowPlace, text: string): void {
    this.timeline.say('assistant', place, text.trimEnd());
    this.timeline.ending = 'completed';
    this.blocks = searchReplaceBlocks(text);
    this.edited.clear();
    this.echo = this.error = undefined;
  }

  /** The rest of Aider's output is left out: its command line can hold keys. */
  reported(place: RowPlace, text: string): void {
    const { timeline } = this;
    const [edited, notEdited] = [EDITED.exec(text)?.[1], EDIT_FAILED.exec(text)?.[1]];
    timeline.model = MODEL.exec(text)?.[1] ?? timeline.model;
    if (edited) this.edit(place, edited, 'ok');
    else if (notEdited) this.edit(place, notEdited, 'failed');
    else if (text.startsWith('Tokens: ')) this.count(text);
    else if (text.startsWith('Running ')) timeline.add(this.commandRow(place, text.slice('Running '.length)));
    else if (/^Commit [\da-f]{7,} /.test(text)) timeline.say('system', place, text);
    else if (MODEL_ERROR.test(text)) this.error = { place, text };
    else if (text.startsWith('Retrying in ')) this.error = undefined;
    else if (text.startsWith('^C') && timeline.ending === 'open') timeline.ending = 'stopped';
  }

  reportError(): void {
    if (this.error) this.timeline.fail(this.error.place, this.error.text);
    this.error = undefined;
  }

  /** Aider saves no exit code. */
  private commandRow(place: RowPlace, command: string): ActionRow {
    return {
      kind: 'action',
      ...place,
      action: 'command',
      tool: 'run',
      outcome: 'ok',
      ...commandFacts(command.trim(), this.cwd),
    };
  }

  private edit(place: RowPlace, file: string, outcome: Outcome): void {
    // A new file is first created and then edited.
    if (this.edited.has(`${outcome} ${file}`)) return;
    this.edited.add(`${outcome} ${file}`);
    const blocks = this.blocks.filter(({ heading }) => heading.replace(/^[#*` ]+|[*`:]{1,4}$/g, '') === file);
    const diff = joinDiffs(blocks);
    const path = absolutePath(this.cwd, file);
    this.timeline.add({
      kind: 'action',
      ...place,
      action: 'edit',
      tool: 'edit',
      outcome,
      path,
      ...(diff && { diff }),
    });
  }

  private count(report: string): void {
    const usage = withoutCached({
      input: tokensCalled('sent', report),
      output: tokensCalled('received', report),
      cacheRead: tokensCalled('cache hit|cached', report),
      cacheWrite: tokensCalled('cache write', report),
    });
    const cost = Number(/\$([\d.]{1,20}) (?:message|request)/.exec(report)?.[1]);
    this.timeline.count(usage, { at: null, cost });
  }
}

export function timelineOf(passages: Passage[], cwd: string | null): Conversation {
  const chat = new Chat(cwd);
  for (const { speaker, line, text } of passages) {
    const place = { id: `line-${line}`, at: null };
    if (speaker === 'person') chat.typed(place, text);
    else if (speaker === 'model') chat.replied(place, text);
    else chat.reported(place, text);
  }
  chat.reportError();
  return chat.timeline;
}
