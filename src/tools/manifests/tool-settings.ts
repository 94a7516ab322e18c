import type { ShellCommand } from '../../platform/shell/command.ts';

/** One value. A list gives one setting for each item, all under the same key. */
export interface Setting {
  /** The tool, then the dotted path in its settings, whichever file holds them: `pytest.testpaths`. */
  key: string;
  /** What tells apart several blocks with the same keys, such as the files of an override. */
  scope: string;
  value: string;
  line: number;
}

/** Something that runs commands: a package script, a make rule, a workflow step, a shell script. */
export interface Script {
  name: string;
  /** The workflow job that a step belongs to. */
  job?: string;
  line: number;
  /** Lines count from the top of the file, and folders from the root of the repository. */
  commands: ShellCommand[];
  /** Set where the file itself says that a failure does not count. `always` is false for an expression. */
  tolerated?: { line: number; always: boolean };
  /** The line of a condition that never holds. */
  disabledAt?: number;
  /** The conditions of a CI step and of its job. */
  conditions?: Stated<string>[];
}

/** Something about a CI job, with the line that says it. */
export interface Stated<T> {
  value: T;
  line: number;
}

/** When a CI job runs, and what waits for it. */
export interface Job {
  id: string;
  line: number;
  /** Why it does not run for a pull request. Absent if it may. */
  notForPullRequests?: Stated<string>;
  /** The patterns of paths that a pull request must touch for it to run. `!` marks those that do not count. */
  paths: Stated<string[]>;
  matrix: Stated<Record<string, string[]>>;
  /** A need that is implied is only waited for if it runs. */
  needs: Stated<string[]> & { isImplied?: boolean };
  /** The workflow that it hands its work to, and what it tells that. */
  calls?: Stated<Record<string, string>> & { name: string };
}

/** What every format of settings is read into. */
export interface ToolSettings {
  settings: Setting[];
  scripts: Script[];
  jobs?: Job[];
}
