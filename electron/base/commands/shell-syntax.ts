// Splits a shell line into its simple commands. Enough to tell what it does; never used to run it.
import { matchesIn } from '../matches.ts';

export interface SimpleCommand {
  /** Unquoted, and without redirections. */
  words: string[];
  /** The files that its output is redirected to. */
  outputs: string[];
  /** The files or the text that its input comes from. */
  inputs: string[];
  /** The operator after it: `&&`, `||`, `|`, `&`, or `;`, which also stands for a line break or the end. */
  then: string;
  /** The subshells that it is in, outermost first, each known by where it opens. */
  subshells: number[];
}

const MAX_DEPTH = 8;
const HERE_DOCUMENT = /<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n[^]*?(?:^\t*\2$|(?![^]))/gm;
const TOKEN = new RegExp(
  [
    /#.*|\\\n|([()])/,
    /((?:\d?|&)(?:>\||[<>]+)(&[\d-]+)?)/,
    /(&&|\|\||\|&?|[;&\n])/,
    /((?:'[^']*'?|"(?:[^"\\]|\\[^])*"?|\$\([^)]*\)?|`[^`]*`?|\\.|[^\s;&|<>()'"`\\])+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function hereDocumentsIn(line: string): string[] {
  return line.match(HERE_DOCUMENT)?.map((document) => document.slice(document.indexOf('\n'))) ?? [];
}

export function simpleCommands(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let words: string[] = [];
  let outputs: string[] = [];
  let inputs: string[] = [];
  let redirecting: string | undefined;
  let subshells: number[] = [];
  const open: number[] = [];
  for (const token of matchesIn(`${line.replace(HERE_DOCUMENT, '$3')}\n`, TOKEN)) {
    const { 1: bracket, 2: redirection, 3: duplicates, 4: operator, 5: word, index } = token;
    if (bracket === '(') open.push(index);
    if (bracket === ')') open.pop();
    if (word && !words.length) subshells = open.slice(0, MAX_DEPTH);
    const unquoted = word?.replace(/'([^']*)'|"([^"]*)"/g, '$1$2');
    if (unquoted !== undefined && !redirecting) words.push(unquoted);
    if (unquoted && redirecting?.includes('>')) outputs.push(unquoted);
    if (unquoted && (redirecting === '<' || redirecting === '<<<')) inputs.push(unquoted);
    if (word ?? redirection) redirecting = duplicates ? undefined : redirection;
    if (operator && words.length + outputs.length) {
      commands.push({
        words,
        outputs,
        inputs,
        then: operator.replace('\n', ';').replace('|&', '|'),
        subshells,
      });
      [words, outputs, inputs] = [[], [], []];
    }
  }
  return words.length ? [...commands, { words, outputs, inputs, then: ';', subshells }] : commands;
}
