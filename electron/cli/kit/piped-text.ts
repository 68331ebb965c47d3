// The text piped into `send`, `new` and `ask`.
import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { parseComposer } from '../../api/model/draft.ts';
import { Refusal, t } from '../../api/language.ts';
import { MAX_MESSAGE_CHARS } from '../../api/model/limits.ts';
import { warn } from './output.ts';

/** Nothing tells a slow writer from a caller that merely left our input open, so the first byte has a deadline. */
const FIRST_BYTE_SECONDS = 4;
/** Node gives every child a socket as its input, wanted or not. With TEXT, scripts must not wait on it. */
const IDLE_SOCKET_MS = 150;
/** UTF-8 takes at most three bytes for each UTF-16 unit. */
const MAX_BYTES = MAX_MESSAGE_CHARS * 3;

export function stdinOption(): Option {
  return new Option('--stdin', `wait for piped text, even if it takes over ${FIRST_BYTE_SECONDS} s to begin`);
}

function tooLong(): Refusal {
  return new Refusal('With the piped text, the message is over {{limit}} characters. Nothing was sent.', {
    limit: MAX_MESSAGE_CHARS,
  });
}

async function beginsWithin(ms: number): Promise<boolean> {
  const begun = await new Promise<boolean>((resolve, reject) => {
    process.stdin.once('readable', () => resolve(true)).once('error', reject);
    // On a busy machine the timer can be due before input that is already there has been handed over.
    setTimeout(() => setImmediate(resolve, false), ms).unref();
  });
  if (!begun) process.stdin.destroy();
  return begun;
}

async function readToEnd(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw tooLong();
  }
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
    return text.replaceAll('\r\n', '\n').trimEnd();
  } catch {
    throw new Refusal('The piped text is not UTF-8. Nothing was sent.');
  }
}

async function pipedText(hasText: boolean, patient: boolean): Promise<string> {
  if (patient || fstatSync(0).isFile()) return readToEnd();
  if (isatty(0)) return '';
  const unlikely = hasText && fstatSync(0).isSocket();
  if (await beginsWithin(unlikely ? IDLE_SOCKET_MS : FIRST_BYTE_SECONDS * 1000)) return readToEnd();
  if (!unlikely)
    warn(
      t('Nothing came on stdin within {{seconds}} s, so it was not read. --stdin waits for it.', {
        seconds: FIRST_BYTE_SECONDS,
      }),
    );
  return '';
}

/** TEXT, then whatever was piped. Undefined when there is neither. */
export async function messageFrom(command: Command, text: string | undefined): Promise<string | undefined> {
  const piped = await pipedText(text !== undefined, command.getOptionValue('stdin') === true);
  if (!piped) return text;
  const message = text ? `${text}\n\n${piped}` : piped;
  if (message.length > MAX_MESSAGE_CHARS) throw tooLong();
  // A piped file is data, and would be run line by line.
  if (parseComposer(message.trimStart()).kind === 'shell')
    throw new Refusal(
      'A message that starts with “!” runs in the shell, which piped text never does. Give TEXT that starts otherwise.',
    );
  return message;
}
