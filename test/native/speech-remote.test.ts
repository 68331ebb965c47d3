import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { Refusal } from '../../electron/api/language.ts';
import { transcribeRemotely, transcriptionUrl } from '../../native/speech/remote.ts';
import { readWav } from '../../native/speech/wav.ts';
import { SENTENCE, silence, spoken, synth } from './speech-sounds.ts';

const key = 'sk-test-0123456789';
const speech = spoken(SENTENCE);

type Answer = (response: ServerResponse) => unknown;
const json =
  (status: number, body: unknown): Answer =>
  (response) =>
    response.writeHead(status).end(JSON.stringify(body));

async function serve(answer: Answer) {
  const requests: { path?: string; authorization?: string; form: FormData }[] = [];
  const server = createServer(async (request, response) => {
    const { authorization, 'content-type': type = '' } = request.headers;
    const form = await new Response(await buffer(request), { headers: { 'content-type': type } }).formData();
    requests.push({ path: request.url, authorization, form });
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { requests, engine: { url, model: 'whisper-1', key } };
}

it('uploads a WAV file with the model, language and key', async () => {
  const { requests, engine } = await serve(json(200, { text: ' 안녕하세요\n' }));
  expect(await transcribeRemotely(speech, { ...engine, key: `${key}\n`, language: 'ko' })).toBe('안녕하세요');
  expect(requests).toMatchObject([{ path: '/v1/audio/transcriptions', authorization: `Bearer ${key}` }]);
  const { file, ...fields } = Object.fromEntries(requests[0]!.form);
  expect(fields).toEqual({ model: 'whisper-1', language: 'ko', response_format: 'json' });
  expect(readWav(await (file as File).bytes())).toHaveLength(speech.length);
});

it('uploads no silence, steady noise or clicks', async () => {
  const { requests, engine } = await serve(json(200, { text: 'Thank you.' }));
  for (const samples of [silence(3), synth('4 pinknoise vol 0.2'), synth('0.01 whitenoise pad 1 1')]) {
    expect(await transcribeRemotely(samples, engine)).toBe('');
  }
  expect(requests).toEqual([]);
});

it.each<[string, Answer, string]>([
  [
    'a wrong key',
    json(401, { error: { message: `Wrong key ${key.slice(0, 10)}***` } }),
    'Check the transcription key',
  ],
  [
    'an error that quotes the key',
    json(400, { error: { message: `No such model for ${key}` } }),
    '(400): No such model for …',
  ],
  ['an error page', (response) => response.writeHead(502).end('<html>'), '(502): Bad Gateway'],
  ['a web page', (response) => response.end('<html>'), 'did not answer with a transcription'],
  ['a dropped connection', (response) => response.destroy(), 'could not be reached'],
])('explains %s without the key', async (_, answer, words) => {
  const error = await transcribeRemotely(speech, (await serve(answer)).engine).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain(words);
  expect(inspect(error, { depth: null })).not.toContain(key.slice(0, 10));
});

it('follows no redirect', async () => {
  const elsewhere = await serve(json(200, { text: 'moved' }));
  const { engine } = await serve((response) =>
    response.writeHead(307, { location: elsewhere.engine.url }).end(),
  );
  await expect(transcribeRemotely(speech, engine)).rejects.toThrow('redirects elsewhere');
  expect(elsewhere.requests).toEqual([]);
});

it.each<[string, Answer]>([
  ['never answers', () => undefined],
  ['stalls in its answer', (response) => response.write('{"text":')],
])('gives up on a server that %s', async (_, answer) => {
  const { engine } = await serve(answer);
  await expect(transcribeRemotely(speech, { ...engine, timeoutMs: 300 })).rejects.toThrow('in time');
});

// `transcriptionUrl` is pure: nothing is sent to these addresses.
it.each([
  ['https://stt.invalid', 'https://stt.invalid/v1/audio/transcriptions'],
  [' https://stt.invalid/openai/v1/ ', 'https://stt.invalid/openai/v1/audio/transcriptions'],
  ['https://stt.invalid/a/audio/transcriptions?v=1', 'https://stt.invalid/a/audio/transcriptions?v=1'],
  ['http://[::1]:8000/v1', 'http://[::1]:8000/v1/audio/transcriptions'],
])('completes the address %s', (url, expected) => {
  expect(transcriptionUrl({ url, key }).href).toBe(expected);
});

it.each([
  [{ url: 'http://stt.invalid', key }, 'unencrypted'],
  [{ url: 'http://127.0.0.1.invalid', key }, 'unencrypted'],
  [{ url: 'localhost:8000' }, 'must start with'],
  [{ url: 'https://me:secret@stt.invalid' }, 'user name or password'],
  [{ url: 'https://stt.invalid', key: 'two\nlines' }, 'line break'],
])('refuses %j', (engine, words) => {
  expect(() => transcriptionUrl(engine)).toThrow(words);
});
