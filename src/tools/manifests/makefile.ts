import { readScript } from '../../platform/shell/script.ts';
import { variable } from './scripts.ts';
import type { Script, ToolSettings } from './tool-settings.ts';

const ASSIGNMENT = /^(?:export +|override +)?([\w.-]+) *([:?+!]*)=\s*(.*)$/s;
const RULE = /^([^\s:=#][^:=#]*)::?(?!=)([^;#]*)(?:;(.*))?/s;
const LONGEST_VALUE = 2000;

function logicalLines(text: string): { content: string; line: number }[] {
  let next = 1;
  return text.split(/(?<!\\)\n/).map((content) => {
    const line = next;
    next += content.split('\n').length;
    return { content, line };
  });
}

export function readMakefile(text: string, folder: string): ToolSettings {
  const model: ToolSettings = { settings: [], scripts: [] };
  const lines = logicalLines(text);
  const values = new Map([['MAKE', 'make']]);
  const expand = (content: string): string =>
    content.replace(/\$\$|\$[({]([\w.-]+)[)}]/g, (_, name?: string) =>
      name ? (values.get(name) ?? `\${${name}}`) : '$',
    );
  for (const { content, line } of lines) {
    const [, name, operator, raw = ''] = ASSIGNMENT.exec(content) ?? [];
    if (!name) continue;
    const value = expand(raw.replaceAll('\\\n', ' ').replace(/#.*/, '').trim());
    const whole = operator === '+' ? `${values.get(name) ?? ''} ${value}` : value;
    if (whole.length <= LONGEST_VALUE) values.set(name, whole);
    model.settings.push(variable(name, value, line));
  }
  const flags = ` ${values.get('SHELL') ?? ''} ${values.get('.SHELLFLAGS') ?? ''}`;
  const shell = { folder, errexit: / -[a-z]*e/.test(flags), pipefail: flags.includes('pipefail') };
  let rules: Script[] = [];
  // Each line of a recipe has a shell of its own, and a failing one stops the rule unless it starts with `-`.
  const addRecipe = (content: string, line: number): void => {
    const prefix = /^[\s@+-]*/.exec(content)?.[0] ?? '';
    const { commands } = readScript(expand(content.slice(prefix.length)), { ...shell, firstLine: line });
    if (prefix.includes('-')) for (const command of commands) command.fate = 'swallowed';
    for (const rule of rules) rule.commands.push(...commands);
  };
  for (const { content, line } of lines) {
    if (content.startsWith('\t')) addRecipe(content, line);
    const [, targets, needed = '', inline] = (!ASSIGNMENT.test(content) && RULE.exec(content)) || [];
    if (!targets) continue;
    const names = targets.trim().split(/\s+/);
    rules = names.filter((name) => !name.startsWith('.')).map((name) => ({ name, line, commands: [] }));
    model.scripts.push(...rules);
    for (const name of needed.includes('=') ? [] : (expand(needed).match(/[\w./-]+/g) ?? []))
      addRecipe(`make ${name}`, line);
    if (inline) addRecipe(inline, line);
  }
  return model;
}
