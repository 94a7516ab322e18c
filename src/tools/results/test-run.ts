export interface TestResult {
  /**
   * What loads or builds as one unit: a test file, a Go package's folder, a Cargo target, a Java class.
   * It is the same in every copy and on every machine.
   */
  group: string;
  /** Enclosing suites, then the test's own name. Empty when the group itself failed to load, build or finish. */
  title: string[];
  /** An expected failure (xfail, todo) counts as skipped. */
  status: 'passed' | 'failed' | 'skipped';
  /** Relative to the repository root, where the runner tells. */
  file?: string;
  line?: number;
  /** Why it failed, in the runner's words. */
  message?: string;
}

/** What the test runners said about one command. */
export interface TestResults {
  /** Empty when no runner was recognised, which leaves only the exit code. */
  runners: string[];
  tests: TestResult[];
  /** A sentence, when a runner started and did not reach its own end. */
  endedEarly?: string;
  /** Something passed without showing any test, which only a comparison with the base can settle. */
  hollow?: boolean;
}

/** Tests that a run may be narrowed to. A runner that cannot narrow runs everything. */
export interface Focus {
  /** Relative to the repository root. */
  files: string[];
}

/**
 * Tests that a run may leave out. Whatever is not named runs, so a runner that knows nothing of it is still right.
 * A unit is a test file, a module's folder or, in pytest, a file and a title with `::` between the parts.
 */
export interface Skip {
  units: string[];
  /** Test files to start with. */
  first?: string[];
}

/** What the tests of a run depend on. */
export interface Reach {
  /** As injected/shared/marks.ts spells them, with paths relative to the repository root. */
  marks: string[];
  /** By unit, places in `marks`. */
  units: Record<string, number[]>;
  /** What all units depend on. */
  shared: number[];
}

/** One test command of a repository. */
export interface Suite {
  /** Where it runs, relative to the repository root; `''` is the root. */
  folder: string;
  command: string;
  /** Installs its dependencies into a bare copy, for `--fresh`. */
  install?: string;
  /** What the person can run to install them, when they seem not to have. */
  setup?: string;
}
