// Records that hold nothing that a person said or an agent did: settings, bookkeeping and context for the model.
import { kindsIn } from '../../kit/unknown-kinds.ts';

export const isIgnoredRecord =
  kindsIn(`agent-color agent-name agent-setting api-request* artifact-* atis-latch
  attribution-snapshot bridge-session call-started content-replacement continued-in dev-mods ended-by-model
  file-history-* fork-context-ref frame-link history-suppression isolation-latch last-prompt marble-origami-*
  memory-mode mode observer-ref permission-mode pr-link progress relocated speculation-accept tag task-summary
  tools-used worktree-state`);

export const isIgnoredNotice =
  kindsIn(`agents_killed api_error api_metrics away_summary bridge_status informational
  memory_saved microcompact_boundary permission_retry scheduled_task_fire stop_hook_summary turn_duration`);

export const isIgnoredAttachment =
  kindsIn(`*_delta *_listing *_mention *_reference *_reminder hook_* auto_mode*
  plan_mode* selected_lines_in_* ultra* already_read_file async_hook_response budget_usd command_permissions
  context_efficiency date date_change deferred_tools_record diagnostics directory dynamic_skill edited_image_file
  edited_text_file environment file goal_status invoked_skills language max_turns_reached mcp_resource memory_update
  model nested_memory opened_file_in_ide output_style output_token_usage prompt_snapshot read_truncation_notice
  relevant_memories remote_session_change sandbox_instructions session_context structured_output task_status
  team_context todo token_usage`);

export const isIgnoredBlock = kindsIn('redacted_thinking server_tool_use *_tool_result');
