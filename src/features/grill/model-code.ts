import { fingerprint } from '../../core/fingerprint.ts';
import { duration, inCode, shorten } from '../../core/words.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { editTree } from '../../platform/git/edit-tree.ts';
import { git, splitRecords } from '../../platform/git/git.ts';
import { shownLines } from '../../services/inquiry/documents.ts';
import { remark } from '../../services/inquiry/look-up.ts';
import type { PromptDocument } from '../../services/models/prompt-document.ts';
import type { SealedRunner } from '../../services/sandbox/command-run.ts';
import { whyNotSealedHere } from '../../services/sandbox/places/open.ts';

export type CodeOptions = Pick<VerifyOptions, 'static' | 'signal' | 'onProgress'>;

const RUN_SECONDS = 60;
const LONGEST_COMMAND = 8000;
const OUTPUT_LINES = 60;

/** The working tree's tracked files. A person's untracked notes and dumps are none of a model's business. */
async function trackedTree({ project: { repository }, taken, reader }: OpenChange): Promise<string> {
  const tracked = new Set(splitRecords(await git(repository.root, ['ls-files', '-z'])));
  const untracked = (await reader.after.paths()).filter((path) => !tracked.has(path));
  return editTree(
    repository,
    taken.change.tree,
    untracked.map((path) => ({ path })),
  );
}

/** Nobody has signed what a model wrote, so it runs in the sealed sandbox. Without one, the result says why not. */
export function runSealed<T>(
  opened: OpenChange,
  options: CodeOptions,
  work: (sandbox: SealedRunner, tree: string) => Promise<T>,
  otherwise: (whyNot: string) => T,
): Promise<T> {
  if (options.static) return Promise.resolve(otherwise('--static runs nothing'));
  return withSandbox(opened, options, async (sandbox) => {
    const sealed = await sandbox.sealed();
    return typeof sealed === 'string' ? otherwise(sealed) : work(sealed, await trackedTree(opened));
  });
}

export const canRun = ({ settings }: OpenChange, options: CodeOptions): boolean =>
  !options.static && whyNotSealedHere(settings) === undefined;

/** A role's measurement, as an exhibit that any role can cite. The command stays out of its lines: only output is evidence. */
export async function measure(opened: OpenChange, options: CodeOptions, command: string): Promise<PromptDocument[]> {
  if (command.length > LONGEST_COMMAND || command.includes('\0'))
    return remark(`a command is text of at most ${LONGEST_COMMAND} characters`);
  const run = async (sandbox: SealedRunner, tree: string): Promise<PromptDocument[]> => {
    const label = `Measuring: ${inCode(command)}`;
    const { output, exitCode, obstacle, seconds } = await sandbox.run({
      tree,
      command,
      folder: '',
      label,
      timeoutSeconds: RUN_SECONDS,
    });
    const end = obstacle ? `no result: ${obstacle.kind}` : `exit ${exitCode} after ${duration(seconds)}`;
    const printed = output === '' ? [] : output.trimEnd().split('\n');
    const cut = printed.length > OUTPUT_LINES ? [`(only the last ${OUTPUT_LINES} lines are shown)`] : [];
    const lines = shownLines([...cut, ...printed.slice(-OUTPUT_LINES), end].join('\n'));
    const note = `what this printed: ${JSON.stringify(shorten(command.replace(/[\u0085\u2028\u2029]/g, ' '), 1500))}`;
    return [{ name: `run ${fingerprint(command).slice(0, 4)}`, note, place: { source: 'output', command }, lines }];
  };
  return runSealed(opened, options, run, (whyNot) => remark(`no command can run: ${whyNot}`));
}
