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
}

/** What every format of settings is read into. */
export interface ToolSettings {
  settings: Setting[];
  scripts: Script[];
}
