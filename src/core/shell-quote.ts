export const singleQuoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const shellQuote = (word: string): string => (/^[\w./-]+$/.test(word) ? word : singleQuoted(word));

/** The arguments of a process, as a person would have typed them. */
export const commandLineOf = (words: readonly string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word))).join(' ');
