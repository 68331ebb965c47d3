// Records that only repeat others, or hold settings and bookkeeping.
import { kindsIn } from '../../kit/unknown-kinds.ts';

export const isIgnoredRecord = kindsIn('world_state inter_agent_communication_metadata');

export const isIgnoredEvent =
  kindsIn(`collab_* dynamic_tool_call_* agent_reasoning_raw_content context_compacted
  guardian_assessment image_generation_end item_started mcp_tool_call_end sub_agent_activity thread_goal_cleared
  thread_settings_applied undo_completed view_image_tool_call web_search_end`);

export const isIgnoredTurnItem = kindsIn(`CollabAgentToolCall ContextCompaction DynamicToolCall HookPrompt
  ImageGeneration ImageView McpToolCall SubAgentActivity WebSearch`);

export const isIgnoredModelItem = kindsIn(`additional_tools compaction compaction_summary context_compaction
  ghost_snapshot image_generation_call reasoning tool_search_call tool_search_output`);
