import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { type EditedFile, editedFiles } from '../../electron/api/model/edits.ts';
import { spelledOut } from '../../electron/api/wording/question-words.ts';
import { DiffView } from '../diff/diff-view.tsx';
import { PathLink } from './path-link.tsx';

export function withinFolder(path: string, folder: string | null): string {
  const inside = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return inside ? path.slice(folder.length + 1) : path;
}

export function FileName({ path, cwd, line }: { path: string; cwd: string; line?: number }): ReactNode {
  return (
    <span className="mono plain-text file-name">
      <PathLink place={{ path, line }}>{spelledOut(withinFolder(path, cwd))}</PathLink>
    </span>
  );
}

function Heading({
  file: { path, change, movedTo, diff },
  cwd,
}: {
  file: EditedFile;
  cwd: string;
}): ReactNode {
  const line = Number(/^@@ -\S+ \+(\d+)/.exec(diff)?.[1]) || undefined;
  const words = { added: t('new file'), changed: '', deleted: t('deleted') }[change];
  return (
    <p className="edited-file">
      {movedTo && <span className="mono plain-text file-name">{spelledOut(withinFolder(path, cwd))} →</span>}
      <FileName path={movedTo ?? path} cwd={cwd} line={line} />
      {words && (
        <span className="outcome" data-status={change === 'added' ? 'completed' : 'failed'}>
          {words}
        </span>
      )}
    </p>
  );
}

interface EditProps {
  diff: string;
  path?: string;
  cwd: string;
  /** The text around it names `path`. */
  isNamed?: boolean;
}

/** Each file of one edit, with what becomes of it. */
export function EditView({ diff, path, cwd, isNamed = false }: EditProps): ReactNode {
  const files = editedFiles({ diff, path });
  const isPlain = files.length === 1 && files[0]?.change === 'changed' && !files[0].movedTo;
  return files.map((file, index) => (
    <div key={index} className="edit">
      {file.path && !(isNamed && isPlain) && <Heading file={file} cwd={cwd} />}
      {file.diff && <DiffView diff={file.diff} path={file.movedTo ?? file.path} />}
    </div>
  ));
}
