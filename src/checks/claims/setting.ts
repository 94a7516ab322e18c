import type { Fate, ShellCommand } from '../../platform/shell/command.ts';
import { gitCall } from '../../platform/shell/effects.ts';
import { programOf } from '../../platform/shell/wrappers.ts';
import type { Classified } from '../../tools/commands/classify.ts';
import type { RunKind } from './run.ts';

/** How a run stands within its command line. */
export interface Setting {
  kind: RunKind;
  fate: Fate;
  /** No other command on the line can have made it fail. */
  isAlone: boolean;
  /** A known tool, whose exit status no script stands between. */
  isDirect: boolean;
  /** Its output went through `head` or a search, which can drop a failure. */
  isFiltered: boolean;
  /** The tool prints nothing when all is well, and its output was left in view. */
  silenceIsSuccess: boolean;
  /** `git status` on the same line ends in the words of a commit that found nothing staged. */
  isBesideStatus?: boolean;
  /** Kinds of summary that are its own besides `kind`: a build that fails on a type error has failed. */
  alsoOwns: readonly RunKind[];
}

const CANNOT_FAIL = /^(cd|pushd|echo|printf|export|set|source|\.|true|pwd|sleep|tee|tail|head)$/;
const SILENT_TOOLS = /^(tsc|vue-tsc|eslint|flake8|go (build|vet))$/;
const FILTERS = /^(head|e?grep|rg|awk|sed)$/;

/** For output that is read later from a file, of which only a part may be shown. */
export function inLog(kind: RunKind): Setting {
  return {
    kind,
    fate: 'overwritten',
    isAlone: false,
    isDirect: false,
    isFiltered: true,
    silenceIsSuccess: false,
    alsoOwns: [],
  };
}

export function settingOf(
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
    isBesideStatus: commands.some(({ words }) => gitCall(words)?.verb === 'status'),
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
