/** Transcripts are untrusted: any other scheme could start a program or run a script. */
export function isSafeLink(url: string): boolean {
  return ['http:', 'https:', 'mailto:'].includes(URL.parse(url)?.protocol ?? '');
}
