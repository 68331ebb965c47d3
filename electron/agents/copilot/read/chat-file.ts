import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { textIn, withoutLeading } from '../../kit/blocks.ts';

const TRAILING_REMINDER = /\n<reminder>[^]*<\/reminder>\s*$/;

function eventOf(message: JsonObject): JsonObject {
  const content = textIn(message.content);
  switch (message.role) {
    case 'user': {
      const typed = withoutLeading(content, ['current_datetime', 'reminder']).replace(TRAILING_REMINDER, '');
      return { type: 'user.message', data: { content: typed.trimEnd() } };
    }
    case 'assistant': {
      const toolRequests = asObjects(message.tool_calls).map((call) => {
        const { name, arguments: text } = asObject(call.function);
        return { toolCallId: call.id, name, arguments: parseObject(asString(text) ?? '') };
      });
      return { type: 'assistant.message', data: { content, toolRequests } };
    }
    case 'tool':
      return {
        type: 'tool.execution_complete',
        data: { toolCallId: message.tool_call_id, result: { content } },
      };
    case 'system':
      return { type: 'system.message' };
    default:
      return { type: message.role };
  }
}

/** The first releases kept one JSON file of chat messages. This retells it as today's events. */
export function chatEvents({ sessionId, selectedModel, startTime, chatMessages }: JsonObject): JsonObject[] {
  if (!Array.isArray(chatMessages)) return [];
  const start = { type: 'session.start', timestamp: startTime, data: { sessionId, selectedModel } };
  return [start, ...asObjects(chatMessages).map(eventOf)];
}
