export function count(amount: number, singular: string, plural: string = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more". */
export function listOf(items: readonly string[], most = 3): string {
  if (items.length > most) return `${items.slice(0, most).join(', ')} and ${items.length - most} more`;
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).toWellFormed()}…`;
}

/** Never halves a word: half a secret can no longer be recognised and masked. */
export function wholeWords(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, text.lastIndexOf(' ', most - 2) + 1)}…`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  return `${Math.round(seconds / 60)} min`;
}

export function shortId(objectId: string): string {
  return objectId.slice(0, 8);
}

/** A short piece of code, for use inside a sentence. */
export function inCode(text: string): string {
  return `\`${shorten(text.replace(/\s+/g, ' ').trim(), 80)}\``;
}

const UNITS: readonly [name: string, seconds: number][] = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
];

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? `${count(Math.floor(seconds / unit[1]), unit[0])} ago` : 'just now';
}

/** A few words that are safe in the name of a file or a branch. Empty if the text has no Latin letter or digit. */
export function slugOf(text: string): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, 4).join('-').slice(0, 40).replace(/-$/, '');
}

/** For comparing texts that differ only in dates, counts or times. */
export const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');
