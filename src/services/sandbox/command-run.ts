import type { Focus, Reach, Skip, TestResults } from '../../tools/results/test-run.ts';
import type { SuiteMaps } from '../selection/map-store.ts';
import type { IgnoredSurvey } from './ignored-survey.ts';
import type { LoopbackUse } from './loopback.ts';

export interface CommandRequest {
  tree: string;
  command: string;
  /** Relative to the repository root. */
  folder: string;
  /** What progress shows while it runs. */
  label: string;
  /** Used with `--fresh` when the settings name no install command. */
  install?: string;
  /** What the person can run when dependencies turn out to be missing. */
  setup?: string;
  /** Ask the test runners for per-test results. */
  readTests?: boolean;
  /** Leave the runners as they are, and read only the reports that the command itself gives. */
  withoutHooks?: boolean;
  focus?: Focus;
  skip?: Skip;
  /** Note what each test executes and reads. A run from the cache comes without. */
  recordsReach?: boolean;
  /** Ports on which a stand-in notes who connects. */
  watchPorts?: number[];
  /** Ignored files that stay out of the copy. */
  without?: string[];
  /** Ignored files of which to tell whether the command read them. */
  watchFiles?: string[];
  /** A second run of the same request, in a clean copy. */
  again?: boolean;
  timeoutSeconds?: number;
  /** Keep the whole output if it does not end well. */
  keepsLog?: boolean;
}

/** What kept a command from giving an answer about the tree. */
export type Obstacle =
  | { kind: 'timeout'; seconds: number }
  | { kind: 'install-failed'; command: string }
  | { kind: 'outside-code'; path: string }
  | { kind: 'no-sandbox'; why: string };

export interface CommandRun extends TestResults, LoopbackUse {
  command: string;
  exitCode: number;
  obstacle?: Obstacle;
  seconds: number;
  /** The end of the output, with secrets masked. */
  output: string;
  outputCut: boolean;
  /** Where all of the output is kept, masked. */
  log?: string;
  /** The lines of the whole output that look like the report of a failure. */
  marked?: string[];
  /** Those of `watchFiles` that it wrote anew, or never read. */
  unreadFiles?: string[];
  /** Its dependencies were installed for it. */
  fresh?: boolean;
  /** As in the request. */
  setup?: string;
  /** The network was closed, and so was everything outside the copy to writes. */
  offline: boolean;
  sandboxed: boolean;
  /** Where it ran, in words. */
  place: string;
  /** The command fails only with Readback's hooks, so from this run on it goes without. */
  withoutHooks?: boolean;
  reach?: Reach;
  cached: boolean;
}

export type SealedRunner = Pick<SandboxRunner, 'run'>;

/** Runs commands on any tree of one repository, each time in a clean copy. */
export interface SandboxRunner {
  /** Every tree runs with its own dependencies. */
  readonly fresh: boolean;
  /** The ignored files that every run gets. */
  surveyIgnored(): IgnoredSurvey;
  run(request: CommandRequest): Promise<CommandRun>;
  /** What is on record of a suite's tests, in these surroundings. */
  mapsOf(suite: Pick<CommandRequest, 'command' | 'folder' | 'install'>): SuiteMaps;
  /** Where code that a model wrote may run, or else why there is no such place. Runs nothing of the project's. */
  sealed(): Promise<SealedRunner | string>;
  /** Keeps runs out of the cache, for when the person is likely to fix the machine and try again. */
  forget(runs: readonly CommandRun[]): void;
}
