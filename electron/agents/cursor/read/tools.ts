import type { ToolNames } from '../../kit/tool-calls.ts';

/** The editor's names, and then the ones that the CLI and the transcripts use. */
export const TOOLS: ToolNames = {
  command: ['run_terminal_cmd', 'run_terminal_command_v2', 'Shell'],
  edit: [
    ...['edit_file', 'edit_file_v2', 'search_replace', 'write', 'delete_file', 'apply_patch'],
    ...['Write', 'Edit', 'MultiEdit', 'StrReplace', 'Delete', 'ApplyPatch'],
  ],
  read: [
    ...['read_file', 'read_file_v2', 'list_dir', 'list_dir_v2', 'grep', 'grep_search', 'ripgrep_raw_search'],
    ...['file_search', 'glob_file_search', 'codebase_search'],
    ...['Read', 'ReadFile', 'LS', 'Glob', 'Grep', 'SemanticSearch'],
  ],
};
