// Changes in the format of `git diff`, so that `git apply` takes them.
import { FILE_HEADERS_ONLY, formatPatch } from 'diff';
import { type ChangedFile, remarksOn } from '../../api/model/changes.ts';

const PLAIN_FILE = '100644';

function filePatch(file: ChangedFile): (string | Buffer)[] {
  const { path, renamedFrom = path, status, kind, diff, diffBytes, added, removed, gitMode, source } = file;
  const [isCreate, isDelete, isRename] = [status === 'added', status === 'deleted', status === 'renamed'];
  const names = {
    oldFileName: isCreate ? '/dev/null' : `a/${renamedFrom}`,
    newFileName: isDelete ? '/dev/null' : `b/${path}`,
    ...{ oldHeader: undefined, newHeader: undefined, hunks: [] },
  };
  const { before: oldMode = PLAIN_FILE, after: newMode = PLAIN_FILE } = gitMode ?? {};
  const isWhole = kind === 'text' || kind === 'link' || (isRename && added + removed === 0);
  // Git refuses files that are only said to differ. Without that line, it would make an empty one.
  const isBinary = !isWhole || source === 'transcript';
  const header = formatPatch({
    ...{ ...names, isGit: true, isCreate, isDelete, isRename, isBinary },
    ...(oldMode !== newMode && { oldMode, newMode }),
  });
  const lead = header.replace(/^Binary files/m, 'Files');
  if (!diff) return [lead, isBinary ? `${remarksOn(file).join(', ')}\n` : ''];
  const hunks = diffBytes ? Buffer.from(diffBytes, 'base64') : diff;
  return [lead, formatPatch(names, FILE_HEADERS_ONLY), hunks, diff.endsWith('\n') ? '' : '\n'];
}

export function patchOf(files: readonly ChangedFile[]): Buffer {
  return Buffer.concat(files.flatMap(filePatch).map((part) => Buffer.from(part)));
}
