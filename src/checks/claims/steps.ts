import { posix } from 'node:path';
import { type Effects, effectsOf, gitCall } from '../../adapters/shell/effects.ts';
import { type Classified, classify, programOf, readScript } from '../../adapters/shell/index.ts';
import { selectionOf } from '../../adapters/shell/selection.ts';
import { unwrap } from '../../adapters/shell/wrappers.ts';
import { type OutputSummary, summarise } from '../../adapters/summaries/index.ts';
import { once } from '../../core/once.ts';
import type { ShellCommand } from '../../core/shell-command.ts';
import type { CommandEvent } from '../../core/transcript.ts';
import { wholeWords } from '../../core/words.ts';
import { isFailure, proofOf, type Setting } from './proof.ts';
import { keyOf, type Moment, type Run, type RunKind } from './run.ts';

/** One simple command of a command line. */
export interface Step extends Effects {
  words: string[];
  folder: string;
  classified: Classified;
  runs: Omit<Run, keyof Moment | 'isBaseline' | 'isElsewhere' | 'isOwnScript'>[];
  stash?: 'away' | 'back';
}

const CHECKS: readonly RunKind[] = ['test', 'lint', 'types', 'build'];
const CANNOT_FAIL = /^(cd|pushd|echo|printf|export|set|source|\.|true|pwd|sleep|tee|tail|head)$/;
const SILENT_TOOLS = /^(tsc|vue-tsc|eslint|flake8|go (build|vet))$/;
const FILTERS = /^(head|e?grep|rg|awk|sed)$/;
const LONGEST_COMMAND = 200_000;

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

function settingOf(
  kind: RunKind,
  command: ShellCommand,
  commands: readonly ShellCommand[],
  { tool, isGuess, kind: known }: Classified,
  output: string,
): Setting {
  const { fate, redirections } = command;
  const later = commands.slice(commands.indexOf(command) + 1);
  const pipeEnd = later.findIndex((each) => each.fate !== 'piped');
  const pipe = fate === 'piped' ? later.slice(0, pipeEnd + 1).map(({ words }) => words) : [];
  const keepsFailures = (words: string[]): boolean =>
    words[0] === 'head'
      ? output.trimEnd().split('\n').length < Number(/\d+/.exec(words.join(' '))?.[0] ?? 10)
      : /FAIL/i.test(words.join(' '));
  const mayFail = (other: ShellCommand): boolean =>
    /reaches|handled/.test(other.fate) &&
    !CANNOT_FAIL.test(programOf(other.words)) &&
    gitCall(other.words)?.verb !== 'add';
  return {
    kind,
    fate,
    isAlone: commands.every((other) => other === command || !mayFail(other)),
    isDirect: !isGuess && known === kind && kind === 'test',
    isFiltered: pipe.some((words) => FILTERS.test(programOf(words)) && !keepsFailures(words)),
    silenceIsSuccess:
      SILENT_TOOLS.test(tool) &&
      pipe.length > 0 &&
      pipe.every((words) => /^(head|tail|cat|tee)$/.test(programOf(words))) &&
      redirections.every(({ operator }) => operator === '>&'),
    alsoOwns: [],
  };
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

/** Reads a command line and its output into the runs and the changes that it holds. */
export function stepsOf(event: CommandEvent, startFolder: string): Step[] {
  const { commands, variables } = readScript(event.command.slice(0, LONGEST_COMMAND), {
    folder: event.cwd ?? startFolder,
  });
  const summary = once(() => summarise(event.output));
  const parts = commands.slice(0, 200).map((command) => {
    const classified = classify(command.words);
    const [effects, stash] = [effectsOf(command), stashOf(command.words)];
    return { command, classified, effects, stash, kind: kindOf(command, classified) };
  });
  const named = parts.map(({ kind }) => kind);
  const wrapper = parts.findLast(({ effects, classified, command, kind }) =>
    kind
      ? classified.isGuess || /^(mvn|gradle)$/.test(classified.tool)
      : !effects.onlyLooks && !/^(git|gh|curl)$/.test(programOf(command.words)),
  );
  return parts.map((part): Step => {
    const { command, classified, effects, stash, kind } = part;
    const moved = gitCall(command.words)?.folder ?? '.';
    const folder = posix.join(moved.startsWith('/') ? '' : command.folder, moved);
    const inner = part === wrapper ? [...innerKinds(summary())] : [];
    const unnamed = inner.filter(([each]) => CHECKS.includes(each) && !named.includes(each));
    const kinds = [...(kind ? [[kind, true] as const] : []), ...unnamed];
    const runs = kinds.map(([each, isCertain]): Step['runs'][number] => {
      const setting = settingOf(each, command, commands, classified, event.output);
      if (each === kind) setting.alsoOwns = CHECKS.filter((other) => !named.includes(other) && ownsKind(each, other));
      else setting.isAlone = false;
      if (!isCertain) setting.fate = setting.fate === 'reaches' ? 'handled' : setting.fate;
      const proof = proofOf(setting, event, summary());
      const lines = summary().lines.filter((line) => line.kind === each);
      const isMixed = named.filter((other) => other === each).length > 1 && !lines.every(isFailure);
      if (isMixed && proof.verdict === 'failed' && (each !== 'test' || parts.some(changesFiles)))
        Object.assign(proof, { verdict: 'none', says: 'shares its output with another run, and their results differ' });
      const selection = each === 'test' && kind === 'test' ? selectionOf(classified) : [];
      const isScript = /^(node|tsx|ts-node|python[\d.]*) (?!--test)/.test(classified.tool) && lines.length === 0;
      const isUnknown = kind === undefined && !classified.isGuess;
      return {
        ...proof,
        kind: each,
        command: Buffer.from(wholeWords(typed(command), 300)).toString(),
        key: keyOf(classified.tool, selection),
        folder,
        variables: variables.map(({ name, value }) => `${name}=${value}`).join(' '),
        selection,
        isScratch: isScript || isUnknown || /(^| )\/(private\/)?tmp\//.test(classified.tool),
        log: effects.written[0] ?? parts[parts.indexOf(part) + 1]?.effects.written[0],
      };
    });
    return { ...effects, words: command.words, folder, classified, runs, stash };
  });
}

function ownsKind(kind: RunKind, other: RunKind): boolean {
  return (
    kind === 'check' || (kind === 'build' && other === 'types') || (/^(types|lint)$/.test(kind) && other === 'build')
  );
}

function changesFiles({ effects, stash }: { effects: Effects; stash: Step['stash'] }): boolean {
  return stash !== undefined || effects.rewrites || effects.written.length > 0;
}
