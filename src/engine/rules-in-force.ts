import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Evidence, RulesEdit } from '../checks/check.ts';
import { approvalSubjectOf } from '../checks/settings/index.ts';
import { type Change, type ChangedFile, type FileVersion, pathsOf } from '../core/change.ts';
import { ReadbackError } from '../core/errors.ts';
import { type Content, toContent } from '../platform/git/tree.ts';
import { isInside } from '../platform/paths.ts';
import { approvalOf } from '../services/approvals/requests.ts';
import { signaturesIn } from '../services/approvals/signed.ts';
import type { ChangeReader } from '../services/change-reader.ts';
import type { Project } from '../services/project.ts';
import { contractLoosened, settingsLoosened } from '../services/settings/loosening.ts';
import { type Contract, defaultSettings, SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';

export interface Rules extends Pick<Evidence, 'settings' | 'contract' | 'contractPath' | 'unsigned' | 'rulesEdits'> {
  /** The base's, whatever has been approved since: no edit can name the key that signs it. */
  signers: Signers;
  /** The settings as the change would have them. */
  proposed?: Settings;
  /** Given for this run alone, in place of the settings' own. */
  testCommand?: string;
}

type Signers = Settings['approvals']['signers'];

interface Source {
  project: Project;
  change: Change;
  reader: ChangeReader;
}

interface Versions<T> {
  /** The one in force. */
  value?: T;
  before?: T;
  after?: T;
  edits: RulesEdit[];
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
const schemas = () => import('../services/settings/schema.ts');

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
  { project, change, reader }: Source,
  path: string,
  format: Format<T>,
  signersOf: (before: T | undefined) => Signers,
): Promise<Versions<T>> {
  const load = async (version: FileVersion | undefined, name: string): Promise<T | undefined> =>
    version ? format.parse(textOf(await reader.content(version), name), name) : format.absent;
  const file: ChangedFile | undefined = change.files.find((changed) => pathsOf(changed).includes(path));
  const onBase = await reader.before.find(path);
  if (!file) {
    const value = await load(onBase, path);
    return { value, before: value, after: value, edits: [] };
  }
  const after = await load(await reader.after.find(path), path);
  // The change may be the very fix for a broken file, so that must not stop the run.
  const before = await load(onBase, path).catch(() => undefined);
  const loosened =
    before === undefined
      ? ["it cannot be compared with the base's version, which is not valid"]
      : format.loosened(before, after);
  const edit = { kind: format.kind, file, loosened };
  const subject = approvalSubjectOf(edit);
  const signed = (await signaturesIn(reader.after, [subject], signersOf(before))).get(subject);
  const isApproved = signed?.by !== undefined || approvalOf(project.journal(), subject) !== undefined;
  const value = isApproved || (before === undefined && !format.absent) ? after : before;
  return { value, before, after, edits: [{ ...edit, isApproved }] };
}

async function readContract(
  source: Source,
  file: string,
  signers: Signers,
): Promise<Versions<Contract> & Pick<Rules, 'unsigned'> & { path?: string }> {
  const { root } = source.reader.repository;
  const place = existsSync(dirname(file)) ? join(realpathSync(dirname(file)), basename(file)) : file;
  const path = isInside(place, root) ? relative(root, place) : undefined;
  const isDraft = (contract: Contract | undefined): boolean =>
    contract?.grill !== undefined || source.project.journal().latest('draft', place) !== undefined;
  if (path !== undefined && (await source.reader.before.find(path))) {
    const versions = await inForce(source, path, contractFormat, () => signers);
    // What is on the base was let in by someone, and a signature in a journal does not reach CI.
    return { ...versions, path, unsigned: isDraft(versions.value) ? 'warn' : undefined };
  }
  const inChange = path === undefined ? undefined : await source.reader.after.find(path);
  if (!inChange && !statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new ReadbackError(`There is no contract at ${file}. Give --contract the path of a YAML file.`);
  const content = inChange?.kind === 'file' ? await source.reader.content(inChange) : toContent(readFileSync(file));
  const value = await contractFormat.parse(textOf(content, path ?? file), path ?? file);
  return { value, edits: [], path, unsigned: isDraft(value) ? 'block' : undefined };
}

async function refuseMisnamedSettings({ reader }: Source): Promise<void> {
  const names = await reader.after.list('');
  const misnamed = names.find((name) => name !== SETTINGS_FILE && /^\.?readback\.ya?ml(\.txt)?$/i.test(name));
  if (misnamed && !names.includes(SETTINGS_FILE))
    throw new ReadbackError(`Readback reads ${SETTINGS_FILE}, not ${misnamed}. Rename the file.`);
}

export async function readSettings(source: Source): Promise<Rules & { proposed: Settings }> {
  const signersOf = (settings: Settings | undefined): Signers => settings?.approvals.signers ?? {};
  const { value, before, after, edits } = await inForce(source, SETTINGS_FILE, settingsFormat, signersOf);
  return {
    settings: value ?? defaultSettings,
    proposed: after ?? defaultSettings,
    signers: signersOf(before),
    rulesEdits: edits,
  };
}

export async function readRules(source: Source, cwd: string, contractFile: string | undefined): Promise<Rules> {
  await refuseMisnamedSettings(source);
  const { settings, proposed, signers, rulesEdits } = await readSettings(source);
  const contract =
    contractFile === undefined ? undefined : await readContract(source, resolve(cwd, contractFile), signers);
  return {
    settings,
    proposed,
    signers,
    contract: contract?.value,
    contractPath: contract?.path,
    unsigned: contract?.unsigned,
    rulesEdits: [...rulesEdits, ...(contract?.edits ?? [])],
  };
}
