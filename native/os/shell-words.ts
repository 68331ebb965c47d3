// Command lines that mean the same when pasted into the person's shell, whatever the words hold.

function quotePosix(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  // Backslashes stay outside the quotes too, because fish reads them inside.
  return `'${word.replace(/['\\]/g, (character) => `'\\${character}'`)}'`;
}

/** PowerShell also takes curly quotes for single ones. */
function quotePowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, (quote) => quote + quote)}'`;
}

export function commandLine(
  argv: readonly string[],
  cwd?: string,
  platform: NodeJS.Platform = process.platform,
): string {
  if (platform === 'win32') {
    const call = `& ${argv.map(quotePowerShell).join(' ')}`;
    return cwd === undefined ? call : `Set-Location -LiteralPath ${quotePowerShell(cwd)}; ${call}`;
  }
  const call = argv.map(quotePosix).join(' ');
  return cwd === undefined ? call : `cd ${quotePosix(cwd)} && ${call}`;
}
