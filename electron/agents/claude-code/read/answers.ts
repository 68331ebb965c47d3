// The person's words inside a tool's result.
import { asObject, asString, isObject, type JsonObject } from '../../../base/json.ts';
import { type Answer, linesOf } from '../../kit/answers.ts';
import { textIn } from '../../kit/blocks.ts';

const REFUSAL =
  /^(?:The user doesn't want to proceed|Permission for this tool use was denied).*?[Tt]he user said:\s/;
const AFTERWORD = /\s+(?:Note: The user's next message may contain|<system-reminder>)/;
/** Claude Code's own words for "Chat about this", followed by the answers so far. */
const WANTS_TO_TALK =
  /^The user (?:wants to clarify these questions|has indicated they have provided enough)/;
const ANSWER_SO_FAR =
  /^- "(.*)"\n(?: +Answer: (.*)\n?)?(?: +\(No answer provided\)\n?)?(?: +User notes: (.*))?/gm;
const ANSWER_IN_TEXT = /"([^"]*)"="(.*?)"(?=, "|\. | selected preview| (?:user )?notes:)/gs;

/** What was typed while refusing the call, which `request` names. */
export function refusalAnswers(block: JsonObject, request: string | undefined): Answer[] {
  const output = textIn(block.content);
  const start = REFUSAL.exec(output)?.[0].length;
  if (start === undefined) return [];
  const text = output.slice(start).split(AFTERWORD, 1).join().trim();
  if (!WANTS_TO_TALK.test(text)) return [{ text, to: request }];
  return [...text.matchAll(ANSWER_SO_FAR)].map(([, to, pick, note]) => ({ text: linesOf(pick, note), to }));
}

/** The answers to `AskUserQuestion`. A subagent's file has them only as text. */
export function questionAnswers(block: JsonObject, { answers, annotations, response }: JsonObject): Answer[] {
  if (!isObject(answers))
    return [...textIn(block.content).matchAll(ANSWER_IN_TEXT)].map(([, to, text]) => ({ text, to }));
  const notes = asObject(annotations);
  const given = Object.keys({ ...answers, ...notes }).map((question) => ({
    text: linesOf(
      answers[question] === '(notes only)' ? '' : answers[question],
      asObject(notes[question]).notes,
    ),
    to: question,
  }));
  return [...given, { text: asString(response), to: undefined }];
}
