import type { AgentId } from '../../api/model/agents.ts';
import { Refusal } from '../../api/language.ts';
import type { JsonObject } from '../../base/json.ts';
import { connectToHost, type HostClient } from '../../host/transport/socket-client.ts';

/** What the person decided in the dock. Unless a host of our version answers, the terminal's prompt stands. */
export async function decisionFromHost(
  dataFolder: string,
  agent: AgentId,
  payload: JsonObject,
): Promise<JsonObject | undefined> {
  let host: HostClient | null = null;
  try {
    host = await connectToHost(dataFolder);
    const request = { agent, payload, startedAt: Math.floor(performance.timeOrigin) };
    return (await host?.call('decideForTerminal', request)) ?? undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  } finally {
    host?.close();
  }
}
