// `pickle hook`. Whatever goes wrong, it prints nothing, exits 0 and leaves the cause for `pickle doctor`.
import { dataFolder } from '../../../native/os/data-folder.ts';
import { loadHooks } from '../../agents/load-hooks.ts';
import { AGENT_IDS, TARGET_IDS } from '../../api/model/agents.ts';
import { handleHook } from '../../checkpoints/hooks/handle.ts';
import { logProblem } from '../../checkpoints/hooks/problems.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { type JsonObject, parseObject } from '../../base/json.ts';
import { abandonInput, type Input, readInput } from './hook-input.ts';

async function answer(
  folder: string,
  name: string,
  eventName: string | undefined,
  input: string,
): Promise<JsonObject | undefined> {
  const installedFor = TARGET_IDS.find((target) => target === name);
  if (!installedFor) throw new Error('There is no such agent.');
  const payload = parseObject(input);
  // The parser's own message would quote the payload, which may hold a secret.
  if (!payload) throw new Error(input.trim() ? 'The payload is not a JSON object.' : 'The payload is empty.');

  const places = placesOfThisProcess();
  const agent = (await loadHooks(installedFor)).callerOf?.(payload, places.env) ?? installedFor;
  const { read, inject, decisions } = await loadHooks(agent);
  if (!read) throw new Error('This agent has no hooks.');
  const event = read(payload, eventName);
  const note = await handleHook({ dataFolder: folder, places, agent, installedFor, event }).catch(
    (error: unknown) => {
      logProblem(folder, name, error);
      return null;
    },
  );
  const asker = event.kind === 'permission' && AGENT_IDS.find((id) => id === agent);
  if (asker && decisions?.hasPrompt(places.env))
    return (await import('./hook-decision.ts')).decisionFromHost(folder, asker, payload);
  return note === null ? undefined : inject?.(note);
}

export async function runHook(name: string, eventName: string | undefined, json: boolean): Promise<void> {
  const folder = dataFolder();
  let input: Input | undefined;
  let output: JsonObject | undefined;
  try {
    input = await readInput();
    output = await answer(folder, name, eventName, input.text);
  } catch (error) {
    logProblem(folder, name, error);
  }
  if (output || json) {
    const line = `${JSON.stringify(output ?? {})}\n`;
    await new Promise((resolve) => process.stdout.on('error', resolve).write(line, resolve));
  }
  if (input?.isOpen) abandonInput();
}
