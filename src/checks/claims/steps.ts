import { posix } from 'node:path';
import type { CommandEvent } from '../../agents/transcripts/transcript.ts';
import { once } from '../../core/once.ts';
import { wholeWords } from '../../core/words.ts';
import type { ShellCommand } from '../../platform/shell/command.ts';
import { type Effects, effectsOf, gitCall } from '../../platform/shell/effects.ts';
import { readScript } from '../../platform/shell/script.ts';
import { programOf, unwrap } from '../../platform/shell/wrappers.ts';
import { type Classified, classify } from '../../tools/commands/classify.ts';
import { selectionOf } from '../../tools/commands/selection.ts';
import { type OutputSummary, summarise } from '../../tools/summaries/index.ts';
import { isFailure, proofOf } from './proof.ts';
import { keyOf, type Moment, type Run, type RunKind } from './run.ts';
import { settingOf } from './setting.ts';

/** A run without what only the ledger knows. */
type StepRun = Omit<Run, keyof Moment | 'isBaseline' | 'isElsewhere' | 'isOwnScript'>;

/** One simple command of a command line. */
export interface Step extends Effects {
  words: string[];
  folder: string;
  classified: Classified;
  runs: StepRun[];
  stash?: 'away' | 'back';
}

interface Part extends Pick<Step, 'folder' | 'classified' | 'stash'> {
  command: ShellCommand;
  effects: Effects;
  kind?: RunKind;
}

interface Line {
  event: CommandEvent;
  parts: readonly Part[];
  variables: string;
  summary(): OutputSummary;
}

const CHECKS: readonly RunKind[] = ['test', 'lint', 'types', 'build'];
const ANY_SCRIPT = /^(node|tsx|ts-node|python[\d.]*) (?!--test)/;
const SUITE_SCRIPT = /[ /]((run[-_]?)?(all[-_]?)?tests?|tests?\/(run|index|all))\.\w+$/;
const LONGEST_COMMAND = 200_000;
const MOST_COMMANDS = 200;

function kindOf({ words }: ShellCommand, { kind, tool, isGuess }: Classified): RunKind | undefined {
  if (words.some((word) => /^(--dry-run|--help|--collect-only|--co|--list(Tests)?|-list)$/.test(word)))
    return undefined;
  const git = gitCall(words);
  if (git) return git.verb === 'commit' || git.verb === 'push' ? git.verb : undefined;
  if (words.includes('--no-run') || words.some((word) => /^-D(skipTests|maven\.test\.skip)/.test(word))) return 'build';
  if (kind === 'lint' && isGuess && !/lint|clippy|vet/.test(tool)) return 'check';
  if (kind === 'chore') return isGuess && /[ :](ci|validate|precommit|qa)$/.test(tool) ? 'check' : undefined;
  return kind === 'coverage' ? 'test' : kind;
}

/** What a wrapper turned out to run, going by the commands that it echoed and the summaries in its output. */
function innerKinds({ lines, echoed }: OutputSummary): Map<RunKind, boolean> {
  const kinds = new Map<RunKind, boolean>(lines.map(({ kind }) => [kind, false]));
  for (const line of echoed.slice(0, 20))
    for (const part of /[|;]/.test(line) ? [] : line.split('&&')) {
      const { kind } = classify(unwrap(part.trim().split(/\s+/)).words);
      if (kind !== 'chore' && kind !== 'coverage') kinds.set(kind, true);
    }
  return kinds;
}

function typed({ wrappers, words }: ShellCommand): string {
  return [
    ...wrappers.map((name) => (/^py/.test(name) ? `${name} -m` : name)).filter((name) => name !== 'timeout'),
    ...words,
  ]
    .join(' ')
    .replace(/\s+/g, ' ');
}

function stashOf(words: readonly string[]): Step['stash'] {
  const git = gitCall(words);
  if (git?.verb !== 'stash' || /^(list|show|drop|clear)$/.test(git.args[0] ?? '')) return undefined;
  return /^(pop|apply)$/.test(git.args[0] ?? '') ? 'back' : 'away';
}

function ownsKind(kind: RunKind, other: RunKind): boolean {
  return (
    kind === 'check' || (kind === 'build' && other === 'types') || (/^(types|lint)$/.test(kind) && other === 'build')
  );
}

/** A task, a script or an unknown program may run checks that its name does not tell. */
function mayWrap({ effects, classified, command, kind }: Part): boolean {
  if (kind) return classified.isGuess === true || /^(mvn|gradle)$/.test(classified.tool);
  return !effects.onlyLooks && !/^(git|gh|curl)$/.test(programOf(command.words));
}

/** Two runs share one output, and its failure may be one that was fixed, retried or provoked in between. */
function isAmbiguous(kind: RunKind, parts: readonly Part[]): boolean {
  const commands = parts.filter((part) => part.kind === kind).map(({ command }) => typed(command));
  const changesFiles = parts.some(({ effects, stash }) => stash || effects.rewrites || effects.written.length > 0);
  return commands.length > 1 && (kind !== 'test' || changesFiles || new Set(commands).size < commands.length);
}

/** `isCertain` says that the part ran this kind of check, so that its success is the check's. */
function runOf(kind: RunKind, isCertain: boolean, part: Part, { event, parts, variables, summary }: Line): StepRun {
  const { command, classified, effects, folder } = part;
  const commands = parts.map((each) => each.command);
  const setting = settingOf(kind, command, commands, classified, event.output);
  if (kind === part.kind) setting.alsoOwns = CHECKS.filter((other) => ownsKind(kind, other) && !isNamed(other, parts));
  else setting.isAlone = false;
  if (!isCertain && setting.fate === 'reaches') setting.fate = 'handled';
  const proof = proofOf(setting, event, summary());
  const lines = summary().lines.filter((line) => line.kind === kind);
  if (proof.verdict === 'failed' && !lines.every(isFailure) && isAmbiguous(kind, parts))
    Object.assign(proof, { verdict: 'none', says: 'shares its output with another run, and their results differ' });
  // A report, such as one of duplicates, can use a linter and be meant only as advice.
  if (proof.verdict === 'failed' && kind === 'lint' && part.kind !== 'lint' && event.outcome === 'succeeded')
    Object.assign(proof, { verdict: 'none', says: 'reported problems, yet exited with 0' });
  const selection = kind === 'test' && part.kind === 'test' ? selectionOf(classified) : [];
  const isScript = ANY_SCRIPT.test(classified.tool) && !SUITE_SCRIPT.test(classified.tool) && lines.length === 0;
  const isUnknown = part.kind === undefined && !classified.isGuess;
  return {
    kind,
    command: Buffer.from(wholeWords(typed(command), 300)).toString(),
    key: keyOf(classified.tool, selection),
    folder,
    variables,
    selection,
    runners: [...new Set(lines.flatMap(({ runner }) => runner ?? []))],
    isScratch: isScript || isUnknown || /(^| )\/(private\/)?tmp\//.test(classified.tool),
    log: effects.written[0] ?? parts[parts.indexOf(part) + 1]?.effects.written[0],
    ...proof,
  };
}

function isNamed(kind: RunKind, parts: readonly Part[]): boolean {
  return parts.some((part) => part.kind === kind);
}

function partOf(command: ShellCommand): Part {
  const classified = classify(command.words);
  const moved = gitCall(command.words)?.folder ?? '.';
  const folder = posix.join(moved.startsWith('/') ? '' : command.folder, moved);
  return {
    command,
    classified,
    folder,
    effects: effectsOf(command),
    stash: stashOf(command.words),
    kind: kindOf(command, classified),
  };
}

/** Reads a command line and its output into the runs and the changes that it holds. */
export function stepsOf(event: CommandEvent, startFolder: string): Step[] {
  const script = readScript(event.command.slice(0, LONGEST_COMMAND), { folder: event.cwd ?? startFolder });
  const parts = script.commands.slice(0, MOST_COMMANDS).map(partOf);
  const variables = script.variables.map(({ name, value }) => `${name}=${value}`).join(' ');
  const line = { event, parts, variables, summary: once(() => summarise(event.output)) };
  // Git runs the project's hooks, and shows what they print.
  const wrapper = parts.findLast(mayWrap) ?? parts.find(({ kind }) => kind === 'commit' || kind === 'push');
  return parts.map((part): Step => {
    const { command, classified, folder, effects, stash, kind } = part;
    const runs = kind ? [runOf(kind, true, part, line)] : [];
    for (const [inner, isCertain] of part === wrapper ? innerKinds(line.summary()) : [])
      if (CHECKS.includes(inner) && !isNamed(inner, parts)) runs.push(runOf(inner, isCertain, part, line));
    return { words: command.words, folder, classified, runs, stash, ...effects };
  });
}
