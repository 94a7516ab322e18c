export interface VerifyOptions {
  /** Any folder inside the repository. The default is the current one. */
  cwd?: string;
  /** Where the change starts. The default is the merge base with the default branch. */
  base?: string;
  /** The commit to judge. The default is the working tree. */
  head?: string;
  /** The path of a contract, relative to `cwd`. */
  contract?: string;
  /** The path of an agent's transcript, relative to `cwd`. The claims of its closing message are checked too. */
  transcript?: string;
  /** A pull request's description. Its claims are checked too. */
  description?: string;
  /** A test command to try, in place of the one that is set or detected. The report says so. */
  tests?: string;
  /** Run none of the project's code. */
  static?: boolean;
  /** Carry no ignored files into the copy, and run the install command there. */
  fresh?: boolean;
  /** Run only the tests that the change can reach. The report says how many that was. */
  affected?: boolean;
  /** Break the changed lines on purpose in the copy, and report what no test notices. */
  probe?: boolean;
  /** Have an isolated model compare the work with the person's words. This sends both to that model. */
  witness?: boolean;
  /** Have independent models look for faults. This sends the change to them. */
  review?: boolean;
  /** The person's words, a turn each. They follow those in the transcript. */
  ask?: string[];
  /** In place of the seats that `roles` names. The first is the witness, and all are reviewers. */
  seats?: string[];
  /** False runs every command again, whatever is cached. */
  cache?: boolean;
  /** False runs in a plain copy, unless the settings require a sandbox. */
  sandbox?: boolean;
  /** As `sandbox.required` in the settings, unless they switch the sandbox off. */
  requireSandbox?: boolean;
  /** Where state is kept, in place of `READBACK_HOME`. */
  home?: string;
  /** Told of each command before it starts. */
  onProgress?: (message: string) => void;
  /** Aborting ends every process and removes the copy, and then the promise rejects. */
  signal?: AbortSignal;
}
