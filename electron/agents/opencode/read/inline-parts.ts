import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import type { StoredPart } from './message.ts';

/** The first versions kept a message's parts inside it, and everything else under `metadata`. */
export function splitInlineMessage(id: string, message: JsonObject): [JsonObject, StoredPart[]] {
  const metadata = asObject(message.metadata);
  const parts = asObjects(message.parts).map((part, index) => {
    const call = asObject(part.toolInvocation);
    const state = {
      status: call.state === 'result' ? 'completed' : 'running',
      input: call.args,
      output: call.result,
      metadata: asObject(metadata.tool)[asString(call.toolCallId) ?? ''],
    };
    const record = part.type === 'tool-invocation' ? { type: 'tool', tool: call.toolName, state } : part;
    return { id: `${id}.${index}`, record };
  });
  return [
    { ...asObject(metadata.assistant), role: message.role, time: metadata.time, error: metadata.error },
    parts,
  ];
}
