import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { ChangeReader } from '../adapters/change-reader.ts';
import { type Content, toContent } from '../adapters/git/tree.ts';
import { isInside } from '../adapters/paths.ts';
import type { Evidence, RulesEdit } from '../checks/check.ts';
import { approvalSubjectOf } from '../checks/settings.ts';
import { type Change, type ChangedFile, type FileVersion, pathsOf } from '../core/change.ts';
import { ReadbackError } from '../core/errors.ts';
import { contractLoosened, settingsLoosened } from '../core/loosening.ts';
import { type Contract, defaultSettings, SETTINGS_FILE, type Settings } from '../core/settings.ts';

export type Rules = Pick<Evidence, 'settings' | 'contract' | 'contractPath' | 'rulesEdits'>;

interface Source {
  change: Change;
  reader: ChangeReader;
  isApproved(subject: string): boolean;
}

/** How to read and compare one kind of file that a change must not loosen by itself. */
interface Format<T> {
  kind: RulesEdit['kind'];
  parse(text: string, name: string): Promise<T>;
  /** What holds when the file is absent. */
  absent?: T;
  loosened(before: T, after: T | undefined): string[];
}

// Most repositories have no settings, and should not pay for loading a parser.
const schemas = () => import('../core/settings-schema.ts');

const settingsFormat: Format<Settings> = {
  kind: 'settings',
  parse: async (text, name) => (await schemas()).parseSettings(text, name),
  absent: defaultSettings,
  loosened: (before, after) => settingsLoosened(before, after ?? defaultSettings),
};

const contractFormat: Format<Contract> = {
  kind: 'contract',
  parse: async (text, name) => (await schemas()).parseContract(text, name),
  loosened: contractLoosened,
};

function textOf({ text, unread }: Content, name: string): string {
  if (text === undefined)
    throw new ReadbackError(`${name} cannot be read: it is ${unread}. Save it as a plain UTF-8 file.`);
  return text;
}

/** The base's version is in force, unless a person has approved this very edit. */
async function inForce<T>(
  { change, reader, isApproved }: Source,
  path: string,
  format: Format<T>,
): Promise<{ value?: T; edits: RulesEdit[] }> {
  const load = async (version: FileVersion | undefined, name: string): Promise<T | undefined> =>
    version ? format.parse(textOf(await reader.content(version), name), name) : format.absent;
  const file: ChangedFile | undefined = change.files.find((changed) => pathsOf(changed).includes(path));
  const onBase = await reader.before.find(path);
  if (!file) return { value: await load(onBase, path), edits: [] };
  const after = await load(await reader.after.find(path), path);
  // The change may be the very mend for a broken file, so that must not stop the run.
  const before = await load(onBase, path).catch(() => undefined);
  const loosened =
    before === undefined
      ? ["it cannot be compared with the base's version, which is not valid"]
      : format.loosened(before, after);
  const edit = { kind: format.kind, file, loosened };
  return {
    value: isApproved(approvalSubjectOf(edit)) || (before === undefined && !format.absent) ? after : before,
    edits: [edit],
  };
}

async function readContract(
  source: Source,
  file: string,
): Promise<{ value?: Contract; edits: RulesEdit[]; path?: string }> {
  const { root } = source.reader.repository;
  const place = existsSync(dirname(file)) ? join(realpathSync(dirname(file)), basename(file)) : file;
  const path = isInside(place, root) ? relative(root, place) : undefined;
  if (path !== undefined && (await source.reader.before.find(path)))
    return { ...(await inForce(source, path, contractFormat)), path };
  const inChange = path === undefined ? undefined : await source.reader.after.find(path);
  if (!inChange && !statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new ReadbackError(`There is no contract at ${file}. Give --contract the path of a YAML file.`);
  const content = inChange?.kind === 'file' ? await source.reader.content(inChange) : toContent(readFileSync(file));
  return { value: await contractFormat.parse(textOf(content, path ?? file), path ?? file), edits: [], path };
}

async function refuseMisnamedSettings({ reader }: Source): Promise<void> {
  const names = await reader.after.list('');
  const misnamed = names.find((name) => name !== SETTINGS_FILE && /^\.?readback\.ya?ml(\.txt)?$/i.test(name));
  if (misnamed && !names.includes(SETTINGS_FILE))
    throw new ReadbackError(`Readback reads ${SETTINGS_FILE}, not ${misnamed}. Rename the file.`);
}

export async function readRules(source: Source, cwd: string, contractFile: string | undefined): Promise<Rules> {
  await refuseMisnamedSettings(source);
  const settings = await inForce(source, SETTINGS_FILE, settingsFormat);
  const contract = contractFile === undefined ? undefined : await readContract(source, resolve(cwd, contractFile));
  return {
    settings: settings.value ?? defaultSettings,
    contract: contract?.value,
    contractPath: contract?.path,
    rulesEdits: [...settings.edits, ...(contract?.edits ?? [])],
  };
}
