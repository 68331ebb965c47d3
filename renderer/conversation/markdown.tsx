import { Copy } from 'lucide-react';
import { Children, type ComponentProps, isValidElement, memo, type ReactNode, useRef } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import rehypeHighlight from 'rehype-highlight';
import remarkBreaks from 'remark-breaks';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { phrase, t } from '../../electron/api/language.ts';
import { isSafeLink } from '../../electron/api/model/links.ts';
import { desk } from '../host/bridge.ts';
import { IconButton } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { OpenPath, PathLink } from './path-link.tsx';
import { placeLinked, placeNamed } from './paths.ts';
import '../diff/syntax.css';
import './markdown.css';

/** Parsing more than this would freeze the window, so it shows as plain text. */
const MAX_MARKDOWN_CHARS = 200_000;

export function copyText(text: string): void {
  showOutcome(desk('copy', { text }), phrase('Copied'));
}

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  const place = placeLinked(href);
  // The link decides, whatever path its text may name.
  const label = <OpenPath value={null}>{children}</OpenPath>;
  if (place) return <PathLink place={place}>{label}</PathLink>;
  if (!isSafeLink(href)) return <span title={href}>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        showOutcome(desk('openLink', { url: href }));
      }}
    >
      {label}
    </a>
  );
}

function CodeBlock({ children }: ComponentProps<'pre'>): ReactNode {
  const code = useRef<HTMLPreElement>(null);
  return (
    <div className="code-block">
      <pre ref={code} tabIndex={0}>
        {children}
      </pre>
      <IconButton
        icon={Copy}
        label={t('Copy code')}
        onClick={() => copyText(code.current?.textContent ?? '')}
      />
    </div>
  );
}

/** A block's text ends in a line break, and so names no path. */
function Code({ className, children }: ComponentProps<'code'>): ReactNode {
  const place = typeof children === 'string' && placeNamed(children);
  return (
    <code className={className}>{place ? <PathLink place={place}>{children}</PathLink> : children}</code>
  );
}

/** Numbers hang outside their items, where a scroller would cut “10.” to “0.”. */
function NumberedList({ start = 1, children }: ComponentProps<'ol'>): ReactNode {
  const last = start + Children.toArray(children).filter(isValidElement).length - 1;
  return (
    <ol start={start} style={{ paddingLeft: `${String(last).length + 1.4}ch` }}>
      {children}
    </ol>
  );
}

const COMPONENTS: Components = {
  ol: NumberedList,
  code: Code,
  a: Link,
  pre: CodeBlock,
  // Loading an image would tell its server what the transcript's author chose to put in the address.
  img: ({ src, alt }) => <Link href={src}>{t('Image: {{name}}', { name: alt || src || '' })}</Link>,
  table: ({ children }) => (
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
};
/** `Link` decides what may open, and the default would drop `cart.ts:12` as an unknown protocol. */
const keepUrl = (url: string): string => url;
/** Agents write for a terminal, where `HEAD~1` strikes nothing out and a line ends where it is broken. */
const REMARK: Options['remarkPlugins'] = [
  [remarkGfm, { singleTilde: false }],
  remarkCjkFriendly,
  remarkBreaks,
];
// Set up once: it registers every language each time that it is called.
const highlight = rehypeHighlight();
const REHYPE = [(): typeof highlight => highlight];

/** Raw HTML shows as the text that it is. `streaming` closes what the text has left open so far. */
export const Markdown = memo(function Markdown({
  text,
  streaming = false,
}: {
  text: string;
  streaming?: boolean;
}): ReactNode {
  if (text.length > MAX_MARKDOWN_CHARS) return <div className="markdown plain-text">{text}</div>;
  return (
    <div className="markdown">
      <ReactMarkdown
        remarkPlugins={REMARK}
        rehypePlugins={REHYPE}
        components={COMPONENTS}
        urlTransform={keepUrl}
      >
        {streaming ? remend(text) : text}
      </ReactMarkdown>
    </div>
  );
});
