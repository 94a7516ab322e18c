import { readScript, type ShellOptions } from '../../platform/shell/script.ts';
import { textsOf, type Value, valueAt } from './syntax/value.ts';
import type { Script, Setting, ToolSettings } from './tool-settings.ts';

/** Adds a script to a file's model, with its variables as settings. Gives the script's syntax errors. */
export function addScript(
  model: ToolSettings,
  script: Omit<Script, 'commands'>,
  text: string,
  options: ShellOptions,
): string[] {
  const { commands, variables, errors } = readScript(text, { firstLine: script.line, ...options });
  model.scripts.push({ ...script, commands });
  for (const { name, value, line } of variables) model.settings.push(variable(name, value, line, script.job));
  return errors;
}

export function variable(name: string, value: string, line: number, scope = ''): Setting {
  return { key: `variable.${name}`, scope, value, line };
}

export function addPackageScripts(model: ToolSettings, manifest: Value, folder: string): void {
  for (const [name, script] of valueAt(manifest, 'scripts')?.entries ?? []) {
    // Composer also takes a list, in which `@` names PHP or another script.
    const [text, line] = [
      textsOf(script)
        .join(' && ')
        .replace(/(^|&& )@(php +)?/g, (_, lead, php) => (php ? lead : `${lead}composer `)),
      script.line,
    ];
    const wired = text === 'wireit' ? valueAt(manifest, 'wireit', name) : undefined;
    const command = valueAt(wired, 'command');
    const needed = valueAt(wired, 'dependencies')?.items?.flatMap((item) => (item.text ? `npm run ${item.text}` : []));
    const whole = wired ? [...(needed ?? []), command?.text ?? 'true'].join(' && ') : text;
    addScript(model, { name, line: command?.line ?? line }, whole.replaceAll('\n', '; '), { folder });
  }
}

export function addToxScripts(model: ToolSettings, file: Value, folder: string): void {
  for (const [name, section] of file.entries ?? []) {
    const lines = name.startsWith('testenv') ? (valueAt(section, 'commands')?.items ?? []) : [];
    if (!lines[0]) continue;
    const text = lines
      .map(({ text = '' }) => text.replace(/\{posargs:?([^{}]*)\}/g, '$1').replace(/\{envpython\}/, 'python'))
      .map((command) => command.replace(/^[\w!,{}-]+: +/, '').replace(/^- *([a-z].*[^\\])$/, '$1 || true'))
      .join('\n');
    const outcome = valueAt(section, 'ignore_outcome');
    const isTolerated = outcome && /^true$/i.test(outcome.items?.[0]?.text ?? '');
    const tolerated = isTolerated ? { line: outcome.line, always: true } : undefined;
    addScript(model, { name, line: lines[0].line, tolerated }, text, { folder, errexit: true });
  }
}
