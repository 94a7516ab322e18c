import type { CommandRequest, CommandRun } from './command-run.ts';

type Run = (request: CommandRequest) => Promise<CommandRun>;

/** A command's first trees are the change and its base. Later ones are mixed or broken on purpose. */
const TREES_MEASURED = 2;

interface Known {
  failsWithHooks?: boolean;
  /** By tree: its run without hooks, if that failed too. */
  trees: Map<string, CommandRun | undefined>;
}

/** A runner that names a failing test, or passes some beside a file that does not load, works with the hooks. */
function mayBeTheHooks({ exitCode, obstacle, tests }: CommandRun): boolean {
  const failed = tests.filter(({ status }) => status === 'failed');
  if (exitCode === 0 || obstacle) return false;
  return failed.length === 0 || tests.every(({ title }) => title.length === 0);
}

/** Finds out whether a command fails only with the hooks that read each test's result, and then runs it without. */
export class HookFallback {
  readonly #run: Run;
  readonly #known = new Map<string, Known>();
  readonly #sources = new WeakMap<CommandRun, CommandRun[]>();

  constructor(run: Run) {
    this.#run = run;
  }

  async run(request: CommandRequest): Promise<CommandRun> {
    const key = `${request.folder}\0${request.command}`;
    const known: Known = this.#known.get(key) ?? { trees: new Map() };
    this.#known.set(key, known);
    if (known.failsWithHooks) return this.#runPlain(request);
    if (request.focus || request.skip?.units.length || request.watchPorts || request.without) return this.#run(request);
    // A second failure on the same tree is all that a check for flakiness looks for.
    if (request.again) return known.trees.get(request.tree) ?? this.#run(request);
    if (known.trees.size < TREES_MEASURED) known.trees.set(request.tree, undefined);
    const hooked = await this.#run(request);
    return known.trees.has(request.tree) && mayBeTheHooks(hooked) ? this.#measure(request, hooked, known) : hooked;
  }

  /** The runs that an answer rests on. */
  sourcesOf(run: CommandRun): CommandRun[] {
    return this.#sources.get(run) ?? [run];
  }

  async #runPlain(request: CommandRequest): Promise<CommandRun> {
    const plain = await this.#run({ ...request, withoutHooks: true });
    const place = `${plain.place}, without Readback's hooks for per-test results, since the command fails only with them`;
    return this.#answer({ ...plain, place, withoutHooks: true }, [plain]);
  }

  async #measure(request: CommandRequest, hooked: CommandRun, known: Known): Promise<CommandRun> {
    const label = `${request.label} (without Readback's hooks, in case they are the cause)`;
    const plain = await this.#run({ ...request, label, withoutHooks: true });
    if (plain.obstacle) return hooked;
    const getsFurther = hooked.tests.length === 0 && plain.tests.length > 0;
    if (plain.exitCode !== 0 && !getsFurther) {
      known.trees.set(request.tree, plain);
      // With no result to lose, the output that the person would see says more.
      return this.#answer({ ...hooked, output: (hooked.tests.length > 0 ? hooked : plain).output }, [hooked, plain]);
    }
    // One failure and one pass could also be a flaky test, or the recording, which can be given up alone.
    const again = await this.#run({ ...request, again: true, recordsReach: false });
    known.failsWithHooks = mayBeTheHooks(again);
    const answer = known.failsWithHooks ? await this.#runPlain(request) : { ...hooked };
    return this.#answer(answer, [hooked, plain, again]);
  }

  #answer(run: CommandRun, sources: CommandRun[]): CommandRun {
    this.#sources.set(run, sources);
    return run;
  }
}
