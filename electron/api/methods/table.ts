import type * as z from 'zod';
import { type Phrase, phraseOf, Refusal } from '../language.ts';

export interface Method<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  input: Schema;
  /** Carries the result's type; never set. */
  result?: [Result];
}

export type Table = Record<string, Method>;
export type InputOf<M extends Method> = z.input<M['input']>;
export type ResultOf<M extends Method> = NonNullable<M['result']>[0];

export function returning<Result>(): <Schema extends z.ZodType>(input: Schema) => Method<Schema, Result> {
  return (input) => ({ input });
}

/** A method that answers nothing. */
export function command<Schema extends z.ZodType>(input: Schema): Method<Schema, void> {
  return { input };
}

export type Caller<T extends Table> = <Name extends keyof T & string>(
  name: Name,
  input: InputOf<T[Name]>,
  /** Frees a browser's connection. The method itself runs on. */
  signal?: AbortSignal,
) => Promise<ResultOf<T[Name]>>;

export type Handlers<T extends Table, Context> = {
  [Name in keyof T]: (
    input: z.output<T[Name]['input']>,
    context: Context,
  ) => ResultOf<T[Name]> | Promise<ResultOf<T[Name]>>;
};

/** Errors cross processes as phrases, so that each side shows them in its own language. */
export type Reply = { result: unknown } | { refused: Phrase };

/** The only limits that a person meets by typing and pasting. */
function refuseLongMessage({ issues: [issue] }: z.ZodError): void {
  if (issue?.code !== 'too_big') return;
  const values = { limit: issue.maximum.toLocaleString('en') };
  if (issue.path[0] === 'images') throw new Refusal('A message can have at most {{limit}} images.', values);
  if (issue.path[0] === 'text') throw new Refusal('The text can have at most {{limit}} characters.', values);
}

export async function dispatch<T extends Table, Context>(
  table: T,
  handlers: Handlers<T, Context>,
  request: { name: string; input: unknown },
  context: Context,
): Promise<Reply> {
  try {
    const { name, input } = request;
    const method = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!method) throw new Refusal('The running app does not know “{{name}}”. Restart it.', { name });
    const parsed = method.input.safeParse(input);
    if (!parsed.success) {
      refuseLongMessage(parsed.error);
      const cause = parsed.error.issues
        .map((issue) => `${issue.path.join('.')}: ${issue.message}`)
        .join('; ');
      throw new Refusal('That input cannot be used ({{cause}}).', { cause });
    }
    const handler = handlers[name] as (input: unknown, context: Context) => unknown;
    return { result: (await handler(parsed.data, context)) ?? null };
  } catch (error) {
    return { refused: phraseOf(error) };
  }
}

export function unwrap(reply: Reply): unknown {
  if ('refused' in reply) throw new Refusal(reply.refused.text, reply.refused.values);
  return reply.result;
}
