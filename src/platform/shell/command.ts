/**
 * What becomes of a command's failure.
 * - `reaches`: the script fails. `handled`: the script looks at the status, or tries something else, and may fail.
 * - `swallowed`: `|| true`, `|| echo`. `piped`: a pipe without pipefail. `overwritten`: a later command's status wins.
 * - `unreachable`: the script has exited with 0 before the command.
 */
export type Fate =
  | 'reaches'
  | 'handled'
  | 'swallowed'
  | 'piped'
  | 'overwritten'
  | 'background'
  | 'condition'
  | 'negated'
  | 'unreachable';

interface ShellRedirection {
  operator: string;
  /** A file or a descriptor; for a here-document or here-string, its text. */
  target: string;
}

export interface ShellCommand {
  /** The program and its arguments, without quotes and wrappers. Variables with a known value are filled in. */
  words: string[];
  /** The programs that it is started through, outermost first, such as `sudo` and `npx`. */
  wrappers: string[];
  redirections: ShellRedirection[];
  /** Where earlier `cd` commands lead, from where the script starts. */
  folder: string;
  line: number;
  endLine: number;
  fate: Fate;
  /** It stands in an `if` that has an `else`. */
  isInBranch?: boolean;
}

export interface ShellVariable {
  name: string;
  value: string;
  line: number;
}

export type CheckKind = 'test' | 'lint' | 'types' | 'build' | 'coverage';

export function failureCounts(fate: Fate): boolean {
  return fate === 'reaches' || fate === 'handled';
}
