/** A parsed file of any format: a text, a list or a table, with the line on which it starts. */
export interface Value {
  line: number;
  text?: string;
  items?: Value[];
  /** A key may come more than once, as in XML. */
  entries?: [string, Value][];
}

export function valueAt(value: Value | undefined, ...keys: string[]): Value | undefined {
  return keys.reduce((table, key) => table?.entries?.findLast(([name]) => name === key)?.[1], value);
}

export function textsOf(value: Value | undefined): string[] {
  if (value?.text !== undefined) return [value.text];
  return (value?.items ?? value?.entries?.map(([, entry]) => entry) ?? []).flatMap(textsOf);
}
