import type { Value } from './value.ts';
import { parseValue as yaml } from './yaml.ts';

/** As PHPStan's settings use it, NEON is YAML that also takes tabs, and a text that starts with `%` or `*`. */
export function parseValue(text: string): Value {
  const indented = text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  return yaml(
    indented.replace(/^( *(?:- +)?(?:\w+: +)?)([%*@].*)$/gm, (_, lead, value) => lead + JSON.stringify(value)),
  );
}
