/** What a call is about, where its arguments say so in words. */
export function gistOf(input: string): string {
  const [, words] =
    /"(?:description|question|subject|task_name|query|url|skill|message)": ?"((?:[^"\\]|\\[^u]|\\u\w{4}){1,200})/.exec(
      input.slice(0, 2000),
    ) ?? [];
  try {
    return words ? String(JSON.parse(`"${words}"`)) : input;
  } catch {
    return input;
  }
}
