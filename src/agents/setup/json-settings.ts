import { getNodeValue } from 'jsonc-parser';
import { parseObject } from './json-text.ts';
import { readText } from './text-file.ts';

export function readJsonSettings<T>(path: string, allowsComments: boolean): Partial<T> {
  const text = readText(path);
  return text?.trim() ? getNodeValue(parseObject(path, text, allowsComments)) : {};
}
