// The one way that a diff is drawn. A page that scrolls through many lines lists `DiffRow`s itself.
// By hand, because `@pierre/diffs` colours with inline styles, which our content policy blocks. It is also 496 kB
// before any grammar, where this is 174 kB with all of ours.
import { type CSSProperties, memo, type ReactNode, useMemo } from 'react';
import { coloursOf } from './colours.ts';
import { type CodeLine, type DiffLine, digitsOf, isCode, parseDiff } from './lines.ts';
import { marksOf } from './marks.ts';
import './diff.css';
import './syntax.css';

/** `DiffView` draws all of its lines at once, so the rest stay plain. */
const MAX_COLOURED_LINES = 1000;
const SIGNS = { same: ' ', added: '+', removed: '-' };
const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;

function piecesOf(line: CodeLine): ReactNode[] {
  const { text } = line;
  const colours = coloursOf(line);
  const coloured = (from: number, to: number): ReactNode[] => {
    if (colours.length === 0) return [text.slice(from, to)];
    return colours.flatMap<ReactNode>(({ end, className }, index) => {
      const start = Math.max(from, colours[index - 1]?.end ?? 0);
      const part = text.slice(start, Math.min(to, end));
      if (!part) return [];
      return className ? (
        <span key={start} className={className}>
          {part}
        </span>
      ) : (
        part
      );
    });
  };
  const pieces: ReactNode[] = [];
  let done = 0;
  for (const { start, end } of marksOf(line)) {
    pieces.push(...coloured(done, start), <mark key={start}>{text.slice(start, end)}</mark>);
    done = end;
  }
  return [...pieces, ...coloured(done, text.length)];
}

/** Numbers and signs are drawn by the style sheet, so that copying and finding meet only the code. */
export const DiffRow = memo(function DiffRow({
  line,
  plain,
}: {
  line: DiffLine;
  plain?: boolean;
}): ReactNode {
  if (!isCode(line)) {
    return (
      <div className="diff-remark" data-kind={line.kind}>
        {line.text}
      </div>
    );
  }
  const Code = TAGS[line.kind];
  return (
    <div className="diff-line" data-mark={SIGNS[line.kind]}>
      <span className="diff-gutter" data-before={line.before} data-after={line.after} />
      <Code className="diff-code">{plain ? line.text : piecesOf(line)}</Code>
    </div>
  );
});

export function gutterStyle(digits: number): CSSProperties {
  return { '--digits': digits } as CSSProperties;
}

interface DiffViewProps {
  diff: string;
  /** Tells the language. */
  path?: string;
  /** It is a patch of whole files, whose `---` and `+++` lines become headings. */
  hasHeaders?: boolean;
}

/** Hidden characters are spelled out, and lines wrap. It is as tall as its lines unless a `max-height` is set. */
export function DiffView({ diff, path, hasHeaders }: DiffViewProps): ReactNode {
  const lines = useMemo(() => parseDiff(diff, path, hasHeaders), [diff, path, hasHeaders]);
  return (
    <div className="diff-view" tabIndex={0} style={gutterStyle(digitsOf(lines))}>
      {lines.map((line, index) => (
        <DiffRow key={index} line={line} plain={index >= MAX_COLOURED_LINES} />
      ))}
    </div>
  );
}
