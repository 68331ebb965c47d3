/** What git calls each kind of entry in a tree. */
export const GIT_MODE = {
  plain: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
} as const;
