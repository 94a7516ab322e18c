import type { Value } from './value.ts';

const LIMIT = /^[^#]*?\b((?:minimum|maximum)_coverage\w*)[ (]+([^#]*)/;

/** SimpleCov is set up in Ruby. Its limits are calls with one number, or one for each kind of coverage. */
export function parseValue(text: string): Value {
  const entries = text.split('\n').flatMap((source, at): [string, Value][] => {
    const [, name, given = ''] = LIMIT.exec(source) ?? [];
    const limits = name ? [...given.matchAll(/(?:^|\b(line|branch): *)([\d.]+)/g)] : [];
    return limits.map(([, kind = 'line', value]) => [`${name}.${kind}`, { line: at + 1, text: value }]);
  });
  return { line: 1, entries };
}
