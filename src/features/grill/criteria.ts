import { posix } from 'node:path';
import { holds, ranNoTest } from '../../checks/contract/index.ts';
import type { Proof } from '../../checks/contract/proof.ts';
import { missingIn, missingTool, needsNetwork } from '../../checks/no-answer.ts';
import { patternFinder } from '../../core/globs.ts';
import { escapeRegExp } from '../../core/regexp.ts';
import { inCode } from '../../core/words.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { proofFrom, runBeforeWork } from '../../engine/proofs.ts';
import type { TreeEdit } from '../../platform/git/edit-tree.ts';
import { editTree } from '../../platform/git/edit-tree.ts';
import type { CommandRun, SealedRunner } from '../../services/sandbox/command-run.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { CodeOptions } from './model-code.ts';
import { runSealed } from './model-code.ts';
import type { Debate, Draft, EmptyChange, Plan, Trial } from './protocol/debate.ts';

const NOT_FOUND = /(?:^|\s)(?:\S*sh: )(?:(?:line )?\d+: )?([\w./@+-]+): (?:command )?not found/m;
const NOT_A_COMMAND = /^\S*sh: (?:-c: )?(?:(?:line )?\d+: )?syntax error.*/im;

/** What Node and Python print for code on their own command line. An import that the work will bring is no such fault. */
const NOT_CODE =
  /^\S*\[eval\d*\]:\d+\n(?:.*\n){2,5}SyntaxError: (?!The requested module|Named export)|^ {2}File "<string>", line \d+\n(?: .*\n){0,2}(?:Syntax|Indentation)Error/m;
const BAD_OPTION = /^\S*node: bad option: (\S+)/m;
const NO_SCRIPT = /Missing script: "?([\w:.-]+)/;

type Runnable = Draft['criteria'][number] & { run: string };

const runnable = ({ criteria }: Draft): Runnable[] =>
  criteria.flatMap((one) => (one.run ? { ...one, run: one.run } : []));
const lastLine = ({ output }: CommandRun): string => inCode(output.trim().split('\n').at(-1) ?? '');

/** What no work could cure. A script or a module that the plan itself brings is rightly missing now. */
function whyItCannotRun(run: CommandRun, planned: string): string | undefined {
  if (NOT_A_COMMAND.test(run.output)) return 'sh cannot parse it';
  const failure = holds(run) ? '' : run.output;
  if (NOT_CODE.test(failure) && !/^Traceback/m.test(failure)) return 'the code in it has a syntax error';
  const [option, script] = [BAD_OPTION, NO_SCRIPT].map((sign) => sign.exec(failure)?.[1]);
  if (option) return `Node has no option ${option}`;
  if (script && !patternFinder(planned.split('\n'))('package.json') && !planned.includes('package.json'))
    return `there is no script "${script}", and the plan adds none`;
  const missing = NOT_FOUND.exec(run.output)?.[1] ?? missingIn(failure);
  if (missing === undefined && missingTool(run)) return 'a program that it needs is missing';
  if (missing === undefined) return !holds(run) && needsNetwork(run) ? 'it needs the network' : undefined;
  const name = missing.includes('/') ? posix.basename(missing) : (missing.split('.').at(-1) ?? missing);
  return new RegExp(`(^|/)${escapeRegExp(name)}([./]|$)`, 'm').test(planned)
    ? undefined
    : `${missing} is not installed`;
}

async function proofFor(sandbox: SealedRunner, tree: string, criterion: Runnable, planned: string): Promise<Proof> {
  const { id, failsBefore } = criterion;
  const run = await runBeforeWork(sandbox, tree, criterion);
  const why = run.obstacle ? undefined : whyItCannotRun(run, planned);
  if (why) return { id, result: 'cannot-run', says: `cannot run, as ${why}` };
  // Whatever is missing by now, the plan brings, so it is a failure like any other.
  if (failsBefore || run.obstacle) return proofFrom(id, missingTool(run) ? { ...run, exitCode: 1 } : run);
  return holds(run)
    ? { id, result: 'kept', says: 'holds now, and must go on holding' }
    : { id, result: 'fails-early', says: `should hold already, and fails: ${lastLine(run)}` };
}

/** Runs every criterion on the project as it is. */
export function prove(
  opened: OpenChange,
  draft: Draft,
  plan: Plan | undefined,
  options: CodeOptions,
): Promise<Proof[]> {
  const due = runnable(draft);
  if (due.length === 0) return Promise.resolve([]);
  const planned = [...(plan?.files ?? []), ...draft.allow].join('\n');
  return runSealed(
    opened,
    options,
    async (sandbox, tree) => {
      const proofs: Proof[] = [];
      for (const criterion of due) proofs.push(await proofFor(sandbox, tree, criterion, planned));
      return proofs;
    },
    (whyNot) => due.map(({ id }) => ({ id, result: 'unproved', says: `was not run: ${whyNot}` })),
  );
}

/** Or why it is no change that a worker could hand in. */
async function editsOf({ reader }: OpenChange, draft: Draft, { edits }: EmptyChange): Promise<TreeEdit[] | string> {
  const [isAllowed, mayChange] = [
    patternFinder([...draft.allow, ...draft.mayChangeTests]),
    patternFinder(draft.mayChangeTests),
  ];
  const made = new Map<string, TreeEdit>();
  // A worker could leave out what it may not touch, so one such edit does not spoil the rest.
  const allowed = edits.filter(({ path }) => isAllowed(posix.normalize(path)));
  for (const { path: given, find, text } of allowed.length > 0 ? allowed : edits) {
    const path = posix.normalize(given);
    if (/^\/|(^|\/)\.(\.?|git)(\/|$)|\/$|\0/i.test(path) || !isAllowed(path))
      return `it edits ${inCode(path)}, which is not allowed`;
    const version = await reader.after.find(path);
    if (version && version.kind !== 'file') return `${inCode(path)} is no plain file`;
    const old = made.get(path)?.text ?? (await reader.text(version));
    if (version && roleOf(path) === 'test' && !mayChange(path) && !(find && text.includes(find)))
      return `it rewrites the test ${inCode(path)}, which other checks catch`;
    if (find && !old?.includes(find)) return `${inCode(path)} lacks the text that it replaces`;
    made.set(path, { path, version, text: find ? old?.replace(find, () => text) : text });
  }
  return [...made.values()];
}

export const untried = (why: string): Trial => ({ result: 'untried', says: `No empty change was tried: ${why}.` });

/** The trial, where the proofs settle it and no advocate need be asked. */
export function trialFromProofs(proofs: readonly Proof[]): Trial | undefined {
  const ran = proofs.filter(({ result }) => result !== 'unproved' && result !== 'cannot-run');
  if (ran.length === 0) return untried('no criterion was run');
  if (ran.some(({ result }) => result === 'fails' || result === 'fails-early')) return undefined;
  return { result: 'passes', says: 'Every criterion that was run holds with no change at all.' };
}

/** Tries the advocate's emptiest change against the criteria that can run. */
export async function tryEmptyChange(
  opened: OpenChange,
  { draft, proofs = [] }: Debate['drafts'][number],
  change: EmptyChange,
  options: CodeOptions,
): Promise<Trial> {
  if (change.edits.length === 0)
    return { result: 'fails', says: 'The advocate found no empty change that would pass the criteria.' };
  const edits = await editsOf(opened, draft, change);
  if (typeof edits === 'string') return { ...untried(`the advocate wrote one, but ${edits}`), isUnusable: true };
  const due = runnable(draft).filter(
    ({ id }) => !proofs.some((proof) => proof.id === id && proof.result === 'cannot-run'),
  );
  const attempt = async (sandbox: SealedRunner, base: string): Promise<Trial> => {
    const tree = await editTree(opened.project.repository, base, edits);
    for (const { id, run: command } of due) {
      const run = await sandbox.run({
        tree,
        command,
        folder: '',
        readTests: true,
        label: `Trying an empty change on ${id}`,
      });
      if (run.obstacle) return untried(`${id} gave no answer`);
      if (!holds(run) || ranNoTest(run))
        return { result: 'fails', says: `The advocate's emptiest change fails ${id}, as it should.`, change };
    }
    return {
      result: 'passes',
      says: `An empty change passes every criterion that has a command. It leaves out this: ${change.omits}`,
      change,
    };
  };
  return runSealed(opened, options, attempt, untried);
}
