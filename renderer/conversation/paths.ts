// Which words of a conversation name a file. Only the editor finds out whether it exists.

export interface FilePlace {
  path: string;
  line?: number;
}

/** A name with no folder is a file only by its ending: `os.Exit` and `user.id` are code. */
const FILE_ENDING =
  /\.([cm]?[jt]sx?|jsonc?|mdx?|py|go|rs|rb|java|kts?|swift|cc?|cpp|hpp|h|cs|php|sh|sql|s?css|html|vue|svelte|ya?ml|toml|xml|txt|lock|mod|exs?|lua|dart|proto)$/;
const PATH =
  /^(?:[a-z]:\\|~?\/)?(?:[\p{L}\p{N}_.@+()[\]-]+[\\/])*[\p{L}\p{N}_.@+[\]-]*\.[a-z][a-z\d]{0,9}$/iu;
const WEB_ADDRESS = /^[\w.-]+\.(com|org|net|io|dev|in)\//;
const LINE = /(?::(\d{1,9})(?:[:–-]\d+)?|#L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)$/;
const MAX_PATH_CHARS = 400;

function withLine(text: string): FilePlace {
  const [suffix = '', afterColon, afterHash] = LINE.exec(text) ?? [];
  return {
    path: text.slice(0, text.length - suffix.length),
    line: Number(afterColon ?? afterHash) || undefined,
  };
}

/** For a word on its own, such as `src/cart.ts:12`. */
export function placeNamed(word: string): FilePlace | undefined {
  if (word.length > MAX_PATH_CHARS) return undefined;
  const place = withLine(word);
  const { path } = place;
  if (!PATH.test(path) || WEB_ADDRESS.test(path)) return undefined;
  // `net/http.Client` is code too, and `.ts` only an ending.
  const isFile = /[\\/]/.test(path) ? /\.[a-z\d]+$/.test(path) : FILE_ENDING.test(path.slice(1));
  return isFile ? place : undefined;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** For the target of a Markdown link, which is a path unless it is a URL, an anchor or on another machine. */
export function placeLinked(href: string): FilePlace | undefined {
  const { path: written, line } = withLine(href.replace(/^file:\/\/(?=\/)/, ''));
  const path = decoded(written);
  return !path || /^(#|[\\/]{2}|[a-z][\w+.-]+:)/i.test(path) ? undefined : { path, line };
}
