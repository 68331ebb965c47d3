import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { causeOf, Refusal } from '../../electron/api/language.ts';
import { refuseIfTooLong, SAMPLE_RATE } from './audio.ts';
import { utterancesIn } from './utterances.ts';
import { writeWav } from './wav.ts';

const ROUTE = '/audio/transcriptions';
const BASE_TIMEOUT_MS = 30_000;
const MAX_DETAIL_LENGTH = 300;

const transcription = z.object({ text: z.string() });
const complaint = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

/** An OpenAI-compatible transcription service. */
export interface RemoteEngine {
  /** A base URL such as `https://host/v1`, or the full one. */
  url: string;
  model: string;
  key?: string;
  /** An ISO 639-1 code. Without it the service detects the language. */
  language?: string;
  /** By default 30 seconds plus the length of the recording. */
  timeoutMs?: number;
}

function isLoopback({ hostname }: URL): boolean {
  return ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'));
}

/** Where recordings would go. Throws a Refusal for an address or key that cannot be used safely. */
export function transcriptionUrl({ url, key }: Pick<RemoteEngine, 'url' | 'key'>): URL {
  const target = URL.parse(url);
  if (!target || !['http:', 'https:'].includes(target.protocol)) {
    throw new Refusal('The transcription address must start with https:// or http://.');
  }
  if (target.username || target.password) {
    throw new Refusal(
      'The transcription address must not hold a user name or password. Use the key instead.',
    );
  }
  if (key?.trim() && target.protocol === 'http:' && !isLoopback(target)) {
    throw new Refusal('The key would travel to {{host}} unencrypted. Use an https:// address.', {
      host: target.host,
    });
  }
  if (/[^ -~]/.test(key?.trim() ?? '')) {
    throw new Refusal('The transcription key holds a line break or another character that cannot be sent.');
  }
  const path = target.pathname.replace(/\/+$/, '');
  target.pathname = /\/(transcriptions|inference)$/.test(path) ? path : `${path || '/v1'}${ROUTE}`;
  return target;
}

/** OpenAI retires these models in February 2027. Other servers may know only `whisper-1`. */
export function modelFields(
  { hostname }: URL,
  { model: chosen, language }: RemoteEngine,
): Record<string, string> {
  const isRetired =
    /(^|\.)api\.openai\.com$/.test(hostname) && /^(whisper-1$|gpt-4o-.*transcribe)/.test(chosen);
  const model = isRetired ? 'gpt-transcribe' : chosen;
  const languageField = model.startsWith('gpt-transcribe') ? 'languages[]' : 'language';
  return { model, ...(language && { [languageField]: language }) };
}

function formOf(samples: Float32Array, fields: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  form.set('response_format', 'json');
  form.set('file', new File([writeWav(samples)], 'speech.wav', { type: 'audio/wav' }));
  return form;
}

function refusalOf({ status, statusText }: Response, body: unknown, host: string, key: string): Refusal {
  if (status < 400) {
    return new Refusal('{{host}} redirects elsewhere. Enter the final transcription address.', { host });
  }
  // These answers often quote part of the key.
  if (status === 401 || status === 403) {
    return new Refusal('{{host}} refused access ({{status}}). Check the transcription key.', {
      host,
      status,
    });
  }
  const words = complaint.safeParse(body).data ?? statusText;
  const detail = (key ? words.replaceAll(key, '…') : words).replace(/\s+/g, ' ').slice(0, MAX_DETAIL_LENGTH);
  return new Refusal('{{host}} could not transcribe ({{status}}): {{detail}}', { host, status, detail });
}

/** The words in the samples. A recording with no speech gives '' and is not uploaded. */
export async function transcribeRemotely(samples: Float32Array, engine: RemoteEngine): Promise<string> {
  const url = transcriptionUrl(engine);
  refuseIfTooLong(samples.length);
  if (utterancesIn(samples).length === 0) return '';

  const { host } = url;
  const key = engine.key?.trim() ?? '';
  const timeout = AbortSignal.timeout(
    engine.timeoutMs ?? BASE_TIMEOUT_MS + Math.ceil((1000 * samples.length) / SAMPLE_RATE),
  );
  const throwIfTimedOut = (): void => {
    if (timeout.aborted) throw new Refusal('{{host}} did not answer in time.', { host });
  };

  const response = await fetch(url, {
    method: 'POST',
    headers: key ? { authorization: `Bearer ${key}` } : {},
    body: formOf(samples, modelFields(url, engine)),
    redirect: 'manual',
    signal: timeout,
  }).catch((error: unknown) => {
    throwIfTimedOut();
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    throw new Refusal('{{host}} could not be reached: {{cause}}', {
      host,
      cause: cause?.code ?? causeOf(cause ?? error),
    });
  });
  const body: unknown = await response.json().catch(throwIfTimedOut);
  if (!response.ok) throw refusalOf(response, body, host, key);

  const answer = transcription.safeParse(body);
  if (!answer.success)
    throw new Refusal('{{host}} did not answer with a transcription. Check the address.', { host });
  return answer.data.text.trim();
}
