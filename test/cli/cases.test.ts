// One small session for each shape that real history has shown. The cases are kept beside the checkout.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createWorld } from '../support/world.ts';

const CASES = join(import.meta.dirname, '../../../shared/cases');
const names = existsSync(CASES)
  ? readdirSync(CASES).filter((name) => existsSync(join(CASES, name, 'expected.json')))
  : [];

if (!names.length) it.skip('there are no cases in ../shared');

it.each(names)('gets %s right', async (name) => {
  const { args, expect: facts, why } = JSON.parse(readFileSync(join(CASES, name, 'expected.json'), 'utf8'));
  const { textIncludes = [], textExcludes = [], listed, userMessages, lastAssistantText, ...fields } = facts;
  const world = await createWorld();
  cpSync(join(CASES, name, 'home'), world.home, { recursive: true });
  const output = await world.json(...args);
  const said = (role: string) =>
    output.messages
      .filter((message: { role: string }) => message.role === role)
      .map(({ text }: { text: string }) => text);

  for (const words of textIncludes) expect(output.text, why).toContain(words);
  for (const words of textExcludes) expect(output.text, why).not.toContain(words);
  if (listed)
    expect(
      output.map(({ nativeId }: { nativeId: string }) => nativeId),
      why,
    ).toEqual(listed);
  if (userMessages) expect(said('user'), why).toEqual(userMessages);
  if (lastAssistantText) expect(said('assistant').at(-1), why).toBe(lastAssistantText);
  for (const [field, value] of Object.entries(fields)) expect(output[field], why).toEqual(value);
});
