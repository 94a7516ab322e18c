import type { FileSpan } from '../../../core/citation.ts';
import { groupBy } from '../../../core/collections.ts';
import { toolNamed } from '../../../tools/list.ts';
import type { Setting } from '../../../tools/manifests/tool-settings.ts';
import type { Edit, SettingsFile } from './comparison.ts';

/** What happened under one key of one file. */
export interface SettingEdit {
  edit: Edit;
  key: string;
  tool: string;
  before: Setting[];
  after: Setting[];
  /** Without those that only moved between files. */
  added: Setting[];
  removed: Setting[];
  /** The tool had no settings here before, so nothing that it said can be lost. */
  isNewTool: boolean;
  /** The tool has no settings left in this file. */
  isRetired: boolean;
}

const LIMIT_OPTION =
  /^--(cov-fail-under|fail-under(-\w+)?|lines|branches|functions|statements|max-warnings|max-complexity|coverage\.thresholds\.\w+|test-coverage-(lines|branches|functions))$/;
const COVERAGE_TEST = /\$\{?\w*cov\w*\}? *(?:<=?|>=|-l[te]|-ge) *(\d[\d.]*)/i;
const COMMA_LIST = /^(flake8|mypy|coverage|pylint)\.(?!.*(per.file|exclude_(lines|also)))|\.NoWarn$/;

const toolOf = (key: string): string => key.replace(/\..*/, '');
export const lineOf = ({ path }: SettingsFile, setting: Setting | undefined): FileSpan | undefined =>
  setting && { path, line: setting.line };

/** Limits that are written into commands, as settings like any other. */
function limitsInCommands({ scripts, settings }: SettingsFile): Setting[] {
  // A number that comes from a variable is judged where the variable is set.
  const fromVariables = new Set(settings.filter(({ key }) => /^variable\..*cov/i.test(key)).map(({ value }) => value));
  return scripts.flatMap(({ job, name, commands }) =>
    commands.flatMap(({ words, line }) => {
      const place = { scope: job ?? name, line };
      const compared = COVERAGE_TEST.exec(words.join(' '))?.[1];
      const options = words.flatMap((word, index): Setting[] => {
        const [option = '', value = words[index + 1] ?? ''] = word.split('=');
        return LIMIT_OPTION.test(option) ? [{ key: `command.${option}`, value, ...place }] : [];
      });
      return compared && !fromVariables.has(compared)
        ? [...options, { key: 'command.coverage', value: compared, ...place }]
        : options;
    }),
  );
}

function settingsOf(file: SettingsFile): Setting[] {
  const split = (setting: Setting): Setting[] =>
    COMMA_LIST.test(setting.key)
      ? setting.value
          .split(/\s*[,;]\s*/)
          .filter(Boolean)
          .map((value) => ({ ...setting, value }))
      : [setting];
  return [...file.settings.flatMap(split), ...limitsInCommands(file)];
}

function without(settings: Setting[], others: Setting[]): Setting[] {
  const left = groupBy(others, ({ scope, value }) => `${scope}\0${value}`);
  const unmatched = settings.filter(({ scope, value }) => !left.get(`${scope}\0${value}`)?.pop());
  // A block whose scope was reworded still holds the same values.
  const byValue = groupBy([...left.values()].flat(), ({ value }) => value);
  return unmatched.filter(({ value }) => !byValue.get(value)?.pop());
}

export function diffSettings(edits: Edit[]): SettingEdit[] {
  const all = edits.flatMap((edit) => {
    const [before, after] = [edit.before, edit.after].map((file) => groupBy(settingsOf(file), ({ key }) => key));
    const [oldTools, newTools] = [before, after].map((side) => new Set([...(side?.keys() ?? [])].map(toolOf)));
    return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((key) => {
      const [was, now, tool] = [before?.get(key) ?? [], after?.get(key) ?? [], toolOf(key)];
      const [added, removed] = [without(now, was), without(was, now)];
      const narrows = toolNamed(tool)?.settings?.firstOnesNarrow;
      const ranBefore = narrows === 'any-file' || (narrows === 'old-file' && edit.before.text !== undefined);
      const isNewTool = !oldTools?.has(tool) && !ranBefore;
      const isRetired = !newTools?.has(tool);
      return added.length + removed.length > 0
        ? { edit, key, tool, before: was, after: now, added, removed, isNewTool, isRetired }
        : [];
    });
  });
  // Formats nest the same setting differently, so a move is told by the tool, the last part of the key and the value.
  const identity = ({ key, value }: Setting): string => `${toolOf(key)} ${key.replace(/.*\./, '')} ${value}`;
  const [arrived, departed] = [all.flatMap(({ added }) => added), all.flatMap(({ removed }) => removed)].map((each) =>
    groupBy(each, identity),
  );
  const staying = (own: Setting[], opposite: Setting[], elsewhere: Map<string, Setting[]> | undefined): Setting[] =>
    own.filter((setting) => {
      const twins = elsewhere?.get(identity(setting));
      // Numbers and switches recur by chance, so they count as moved only under the very same key.
      if (!/^[\d.]+$|^(true|false)$/i.test(setting.value)) return !twins;
      return opposite.length > 0 || !twins?.some(({ key }) => key === setting.key);
    });
  return all.map((each) => ({
    ...each,
    added: staying(each.added, each.removed, departed),
    removed: staying(each.removed, each.added, arrived),
  }));
}
