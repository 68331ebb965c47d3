// Changes in the format of `git diff`, so that `git apply` takes them.
import { FILE_HEADERS_ONLY, formatPatch } from 'diff';
import { type ChangedFile, remarksOn } from '../../api/model/changes.ts';
import { GIT_MODE } from '../../api/model/git-modes.ts';

function hunksOf({ diff, diffBytes }: ChangedFile): Buffer {
  return diffBytes ? Buffer.from(diffBytes, 'base64') : Buffer.from(diff);
}

function filePatch(file: ChangedFile, hunks: Buffer): (string | Buffer)[] {
  const { path, renamedFrom = path, status, kind, added, removed, gitMode, source } = file;
  const [isCreate, isDelete, isRename] = [status === 'added', status === 'deleted', status === 'renamed'];
  const names = {
    oldFileName: isCreate ? '/dev/null' : `a/${renamedFrom}`,
    newFileName: isDelete ? '/dev/null' : `b/${path}`,
    ...{ oldHeader: undefined, newHeader: undefined, hunks: [] },
  };
  const { before: oldMode = GIT_MODE.plain, after: newMode = GIT_MODE.plain } = gitMode ?? {};
  const isWhole = kind === 'text' || kind === 'link' || (isRename && added + removed === 0);
  // Git refuses files that are only said to differ. Without that line, it would make an empty one.
  const isBinary = !isWhole || source === 'transcript';
  const header = formatPatch({
    ...{ ...names, isGit: true, isCreate, isDelete, isRename, isBinary },
    ...(oldMode !== newMode && { oldMode, newMode }),
  });
  const lead = header.replace(/^Binary files/m, 'Files');
  if (hunks.length === 0) return [lead, isBinary ? `${remarksOn(file).join(', ')}\n` : ''];
  return [lead, formatPatch(names, FILE_HEADERS_ONLY), hunks, file.diff.endsWith('\n') ? '' : '\n'];
}

/** Git takes a change between a file and a link only as a deletion and an addition. */
function partsOf(file: ChangedFile): (string | Buffer)[] {
  const hunks = hunksOf(file);
  const { before, after } = file.gitMode ?? {};
  if (file.status !== 'modified' || (before === GIT_MODE.link) === (after === GIT_MODE.link))
    return filePatch(file, hunks);
  const addition = hunks.toString('latin1').search(/(?<=^|\n)@@ -0,0 |$/);
  return [
    ...filePatch({ ...file, status: 'deleted', gitMode: { before } }, hunks.subarray(0, addition)),
    ...filePatch({ ...file, status: 'added', gitMode: { after } }, hunks.subarray(addition)),
  ];
}

export function patchOf(files: readonly ChangedFile[]): Buffer {
  return Buffer.concat(files.flatMap(partsOf).map((part) => Buffer.from(part)));
}
