import type { Focus, Skip, TestResults } from './test-run.ts';

/** Where one test command runs. Only the copy has two paths; the other folders look the same from both sides. */
export interface Stage {
  /** The copy of the repository, as Readback reads it. */
  copy: string;
  /** The same copy as the command sees it: the sandbox mounts it at the repository's own path. */
  root: string;
  /** The person's own checkout, where what they have built may be read. */
  origin?: string;
  /** The command's working folder, relative to the root. */
  folder: string;
  /** Empty and writable for each run: the place for shims and result files. */
  scratch: string;
  /** Writable and kept between runs of this repository, for build caches. */
  cache: string;
  /** A cache of the person's that a folder is to start from. Where the sandbox can, it lays that folder over it. */
  warmCaches?: { source: string; target: string }[];
  /** The command's environment, for runners to add to. */
  env: Record<string, string>;
  /** Nothing outside the three folders above can be written. */
  sandboxed: boolean;
  offline: boolean;
  /** The dependencies are installed for this run. */
  fresh?: boolean;
  focus?: Focus;
  skip?: Skip;
  recordsReach?: boolean;
}

export interface Finished {
  /** A file with the command's stdout and stderr, interleaved. */
  outputFile: string;
  /** Paths, relative to the root, of the files that the command created. It walks the copy, so ask only if needed. */
  createdFiles(): Promise<string[]>;
}

/** Gets per-test results out of one test runner, however deep in scripts the command starts it. */
export interface Runner {
  /** Arranges, through the environment alone, for the runner to report. Called for every command. */
  prepare?(stage: Stage): void;
  /** Undefined when this runner took no part in the run. */
  read(stage: Stage, finished: Finished): Promise<TestResults | undefined>;
  /** Changes the environment, and returns true, when the output shows that `prepare` kept the runner from starting. */
  fix?(stage: Stage, outputTail: string): boolean;
}
