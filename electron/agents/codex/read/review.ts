// The model that reviews a patch answers in JSON, which Codex writes as its reply.
import { asNumber, asObject, asString, isObject, type JsonObject, parseObject } from '../../../base/json.ts';

function worded(value: unknown): string {
  return value === undefined || value === null ? '' : (asString(value) ?? JSON.stringify(value));
}

function joined(parts: readonly string[], between: string): string {
  return parts.filter((part) => part.trim()).join(between);
}

function labelled(label: string, value: unknown): string {
  return worded(value) && `${label} ${worded(value)}`;
}

function otherFields(fields: JsonObject): string {
  return joined(
    Object.entries(fields).map(([name, value]) => labelled(`${name}:`, value)),
    '\n',
  );
}

/** As inline code, which opens in the editor. */
function placeOf(location: unknown): string {
  const { absolute_file_path: path, line_range: range } = asObject(location);
  if (typeof path !== 'string') return '';
  const { start, end } = asObject(range);
  const lines = [...new Set([start, end].map(worded))];
  return `\`${joined([path, joined(lines, '-')], ':')}\``;
}

export function findingText({
  title,
  body,
  priority,
  confidence_score,
  code_location,
  ...rest
}: JsonObject): string {
  const rank = asNumber(priority) === undefined ? worded(priority) : `[P${worded(priority)}]`;
  const place = placeOf(code_location);
  const parts = [
    `### ${joined([worded(title).includes(rank) ? '' : rank, worded(title)], ' ')}`,
    joined([place, labelled('confidence', confidence_score)], ' · '),
    worded(body),
    otherFields(place ? rest : { ...rest, code_location }),
  ];
  return joined(parts, '\n\n');
}

/** A review's result as Markdown. Any other reply comes back as it is. */
export function readableReply(text: string): string {
  const { findings, overall_explanation, overall_correctness, overall_confidence_score, ...rest } =
    parseObject(text) ?? {};
  if (typeof overall_explanation !== 'string' || !Array.isArray(findings) || !findings.every(isObject))
    return text;
  const parts = [
    overall_explanation,
    joined(
      [labelled('Verdict:', overall_correctness), labelled('confidence', overall_confidence_score)],
      ' · ',
    ),
    otherFields(rest),
    ...findings.map(findingText),
  ];
  return joined(parts, '\n\n') || text;
}
