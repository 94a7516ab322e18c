/** The formats are private to each agent and change often, so a field of the wrong type reads as absent. */
export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function asObjects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

export function asTime(value: unknown): number | undefined {
  return typeof value === 'string' ? Date.parse(value) || undefined : asNumber(value);
}

export function parseObject(text: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Content is a string or a list of parts in every format. Reasoning is left out. */
export function textParts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asObjects(content).flatMap((part) => (typeof part.text === 'string' && !part.thought ? [part.text] : []));
}

export function textOf(content: unknown): string {
  return textParts(content).join('\n');
}
