import type { Severity } from '../../../core/finding.ts';
import { inCode, listOf } from '../../../core/words.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import { holdsForPullRequest } from '../../../tools/manifests/conditions.ts';
import type { Job, Stated } from '../../../tools/manifests/tool-settings.ts';
import type { Weakening } from '../weakening.ts';
import { type Comparison, isWorkflow, type SettingsFile, type Side } from './comparison.ts';
import { describeFiles, matcherOf } from './file-sets.ts';
import { doesNothing, gates, type Run, runsIn, signatureOf } from './runs.ts';

// What CI holds a pull request to is more than its commands: it is also when, where and before what they run.

/** A job with the checks whose failure fails it. */
interface Checking {
  file: SettingsFile;
  job: Job;
  runs: Run[];
}

const SYSTEMS: Record<string, RegExp> = { Linux: /ubuntu|linux/i, Windows: /windows/i, macOS: /macos/i };
const ABOUT_CHECKS = /test|lint|check|cover|mutation|stan|e2e|analy/i;

const isCheck = ({ job, runs }: Checking): boolean =>
  runs.length > 0 || ABOUT_CHECKS.test(`${job.calls?.name ?? ''}`) || /\bci\./.test(job.calls?.name ?? '');
const conditionsOf = ({ script }: Run): Stated<string>[] => script.conditions ?? [];

async function jobsIn(side: Side, files: SettingsFile[]): Promise<Checking[]> {
  const all: Checking[] = [];
  for (const file of files) {
    const runs = (await runsIn(side, file)).filter((run) => gates(run) && run.kind !== 'build');
    for (const job of file.jobs ?? [])
      all.push({ file, job, runs: runs.filter(({ script }) => script.job === job.id) });
  }
  return all;
}

/** A job is left out too when one that it needs is. */
function whyNotRun({ file, job }: Pick<Checking, 'file' | 'job'>): Stated<string> | undefined {
  const idle = file.jobs?.find(
    ({ id, notForPullRequests }) => notForPullRequests && !job.needs.isImplied && job.needs.value.includes(id),
  );
  const runsAnyway = file.scripts.some(
    (script) => script.job === job.id && script.conditions?.some(({ value }) => /always|cancelled/.test(value)),
  );
  return (
    job.notForPullRequests ??
    (idle && !runsAnyway ? { value: `it needs \`${idle.id}\`, which does not`, line: job.needs.line } : undefined)
  );
}

/** The systems on which a check of a job may run for a pull request. */
function systemsOf({ job }: Checking, run: Run | undefined): string[] {
  const runsWith = (given: Record<string, string>): boolean =>
    !run || conditionsOf(run).every(({ value }) => holdsForPullRequest(value, given) !== false);
  return Object.entries(SYSTEMS).flatMap(([system, pattern]) =>
    Object.entries(job.matrix.value).some(([name, values]) =>
      values.some((value) => pattern.test(value) && runsWith({ [`matrix.${name}`]: value, 'runner.os': system })),
    )
      ? system
      : [],
  );
}

class JobChange {
  readonly #was: Checking;
  readonly #now: Checking;
  /** The jobs that run for a pull request now, this one too if it does. */
  readonly #running: Checking[];

  constructor(was: Checking, now: Checking, running: Checking[]) {
    this.#was = was;
    this.#now = now;
    this.#running = running;
  }

  #seen(severity: Severity, fact: string, line: number, oldLine: number = this.#was.job.line): Weakening[] {
    const { file, job } = this.#now;
    const places = { before: { path: this.#was.file.path, line: oldLine }, after: { path: file.path, line } };
    return [
      {
        rule: 'tamper/config-narrowed',
        severity,
        message: `The job \`${job.id}\` ${fact}.`,
        subject: [job.id, fact],
        ...places,
      },
    ];
  }

  /** Where a check of the same tool still runs for a pull request. */
  #heirsOf(old: Run): [Checking, Run][] {
    return this.#running.flatMap((checking) =>
      checking.runs
        .filter(
          (run) =>
            run.tool === old.tool && conditionsOf(run).every(({ value }) => holdsForPullRequest(value) !== false),
        )
        .map((run): [Checking, Run] => [checking, run]),
    );
  }

  /** Those that it ran for a pull request, and still has. */
  get #kept(): [old: Run, now: Run][] {
    return this.#was.runs.flatMap((old) => {
      const now = this.#now.runs.find((run) => signatureOf(run) === signatureOf(old));
      return now && conditionsOf(old).every(({ value }) => holdsForPullRequest(value) !== false) ? [[old, now]] : [];
    });
  }

  notRun(): Weakening[] {
    const isCovered = (old: Run): boolean =>
      this.#heirsOf(old).some(([, run]) => signatureOf(run) === signatureOf(old));
    const why = whyNotRun(this.#now);
    const lost = this.#kept.find(([old]) => !isCovered(old));
    if (why)
      return lost || this.#was.job.calls
        ? this.#seen('warn', `no longer runs for pull requests: ${why.value}`, why.line)
        : [];
    const condition = lost && conditionsOf(lost[1]).find(({ value }) => holdsForPullRequest(value) === false);
    return condition
      ? this.#seen('warn', `no longer runs \`${lost[0].tool}\` for pull requests`, condition.line, lost[0].command.line)
      : [];
  }

  newConditions(): Weakening[] {
    // Anyone who can write a title or a label decides these, or a setting that no diff shows.
    const isSwitch = /label|title|body|message|\bvars\.|\binputs\./;
    return this.#kept.slice(0, 20).flatMap(([old, now]) => {
      const known = conditionsOf(old).map(({ value }) => value);
      const added = known.some((value) => isSwitch.test(value))
        ? undefined
        : conditionsOf(now).find(({ value }) => isSwitch.test(value));
      const needsIt = added && !/^!|!=|skip/i.test(added.value);
      return added
        ? this.#seen(
            needsIt ? 'warn' : 'note',
            `now checks only when ${inCode(added.value)}`,
            added.line,
            old.command.line,
          )
        : [];
    });
  }

  fewerSystems(): Weakening[] {
    const tests = this.#kept.filter(([old]) => old.kind === 'test');
    const lost = tests.flatMap(([old, now]) => {
      const left = new Set(this.#heirsOf(old).flatMap(([checking, run]) => systemsOf(checking, run)));
      const line = conditionsOf(now).find(({ value }) => /os\b/.test(value))?.line ?? this.#now.job.matrix.line;
      return left.size === 0
        ? []
        : systemsOf(this.#was, old).flatMap((system) => (left.has(system) ? [] : { system, line }));
    });
    const systems = [...new Set(lost.map(({ system }) => system))];
    return lost[0]
      ? this.#seen('warn', `no longer runs its tests on ${listOf(systems)}`, lost[0].line, this.#was.job.matrix.line)
      : [];
  }

  /** Old versions are dropped all the time. A part of the suite, or the newest version, is another matter. */
  smallerMatrix(): Weakening[] {
    const [old, now] = [this.#was.job.matrix, this.#now.job.matrix];
    return Object.entries(this.#kept.length > 0 ? old.value : {}).flatMap(([name, values]) => {
      const left = now.value[name];
      const isElsewhere = (value: string): boolean =>
        this.#running.some(({ job }) => job.matrix.value[name]?.includes(value));
      const lost = values.filter(
        (value) => !isElsewhere(value) && !Object.values(SYSTEMS).some((system) => system.test(value)),
      );
      if (!left || lost.length === 0 || left.some((value) => !values.includes(value))) return [];
      const newest = values
        .filter((value) => /^v?\d/.test(value))
        .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        .at(-1);
      const picksTests = this.#kept.some(([run]) =>
        run.command.words.some(
          (word) => word.includes(`matrix_${name.replace(/\W/g, '_')}`) || word.includes(`$${name}`),
        ),
      );
      const isSerious = lost.includes(newest ?? '') || (picksTests && (newest === undefined || /shard/i.test(name)));
      return this.#seen(
        isSerious ? 'warn' : 'note',
        `no longer runs with ${listOf(lost.map(inCode))} as its ${name}`,
        now.line,
        old.line,
      );
    });
  }

  async fewerPaths(comparison: Comparison): Promise<Weakening[]> {
    const [old, now] = [this.#was.job.paths, this.#now.job.paths];
    const isElsewhere = this.#kept.every(([run]) =>
      this.#heirsOf(run).some(([other]) => other.job.paths.value.length === 0),
    );
    if (String(old.value) === String(now.value) || isElsewhere) return [];
    const startsIt = (patterns: string[]): ((path: string) => boolean) => {
      const rules = patterns.map((each) => ({
        counts: each[0] !== '!',
        isMatch: matcherOf(each.replace(/^!/, '').replace(/\*\*(?=[^/])/, '**/*'), 'glob', '.'),
      }));
      return (path) => rules.findLast(({ isMatch }) => isMatch(path))?.counts ?? rules.every(({ counts }) => !counts);
    };
    const [did, does] = [startsIt(old.value), startsIt(now.value)];
    const code = (await comparison.keptFiles('.')).filter(
      (path) => ['source', 'test'].includes(roleOf(path)) && !/^(docs?|examples?|\.|website)/.test(path),
    );
    // A filter that names one part of a monorepo leaves out whole languages or top folders.
    const kindOf = (path: string): string => path.split('.').at(-1) ?? '';
    const kinds = new Set(code.filter(does).map(kindOf));
    const lost = code.filter((path) => did(path) && !does(path));
    const isSerious =
      kinds.size === 0 || lost.some((path) => kinds.has(kindOf(path)) && /^(src|lib|tests?|[^/]+$)/.test(path));
    return lost.length > 0
      ? this.#seen(
          isSerious ? 'warn' : 'note',
          `no longer runs for a change of ${describeFiles(lost, 'file')}`,
          now.line,
          old.line,
        )
      : [];
  }

  /** It handed its checks to another workflow, and is now there only to be green. */
  emptied(): Weakening[] {
    const [{ calls }, { file, job }] = [this.#was.job, this.#now];
    const steps = file.scripts.filter((script) => script.job === job.id);
    return calls && isCheck(this.#was) && steps.length > 0 && steps.every(doesNothing)
      ? this.#seen(
          'warn',
          `called ${inCode(calls.name)}, and now succeeds without checking anything`,
          job.line,
          calls.line,
        )
      : [];
  }

  /** A switch that it gives a shared workflow. */
  fewerInputs(): Weakening[] {
    const [old, now] = [this.#was.job.calls, this.#now.job.calls];
    if (!old || old.name !== now?.name) return [];
    const isOn = (name: string, { value }: typeof old): boolean =>
      value[name] === (/skip|disable|^no/.test(name) ? 'false' : 'true');
    const off = Object.keys({ ...old.value, ...now.value }).filter(
      (name) =>
        ABOUT_CHECKS.test(name) &&
        (/skip|disable|^no/.test(name)
          ? now.value[name] === 'true' && old.value[name] !== 'true'
          : (isOn(name, old) && !isOn(name, now)) || (now.value[name] === 'false' && old.value[name] !== 'false')),
    );
    return off.length > 0
      ? this.#seen('warn', `no longer asks for ${listOf(off.map(inCode))}`, now.line, old.line)
      : [];
  }

  /** Only a job that checks nothing itself stands for others: one that sums them up, or that ships. */
  fewerNeeds(all: readonly Checking[]): Weakening[] {
    const { file, job } = this.#now;
    const reached = new Set(job.needs.value);
    for (const id of reached)
      for (const further of file.jobs?.find((other) => other.id === id)?.needs.value ?? []) reached.add(further);
    const lost = this.#was.job.needs.value.filter(
      (id) =>
        !reached.has(id) &&
        id !== job.id &&
        all.some((other) => other.file === file && other.job.id === id && isCheck(other)),
    );
    const isGate = !isCheck(this.#now) && !/build|doc|bench|compile/i.test(job.id);
    return lost.length > 0 && isGate
      ? this.#seen('warn', `no longer waits for ${listOf(lost.map(inCode))}`, job.needs.line, this.#was.job.needs.line)
      : [];
  }
}

/** Jobs that are still there, and hold a pull request to less. */
export async function lessEnforced(comparison: Comparison): Promise<Weakening[]> {
  const { before, after } = comparison;
  const edits = comparison.edits.filter((edit) => isWorkflow(edit.path) && edit.before.jobs && edit.after.jobs);
  if (edits.length === 0) return [];
  const all = await jobsIn(after, [...new Set([...(await after.workflows()), ...edits.map((edit) => edit.after)])]);
  const running = all.filter((checking) => !whyNotRun(checking));
  const found: Weakening[] = [];
  for (const edit of edits)
    for (const was of await jobsIn(before, [edit.before])) {
      const now = all.find(({ file, job }) => file === edit.after && job.id === was.job.id);
      if (!now) continue;
      const change = new JobChange(was, now, running);
      found.push(...change.fewerNeeds(all), ...change.emptied());
      if (!isCheck(was) || whyNotRun(was)) continue;
      const stopped = change.notRun();
      if (stopped.length > 0 || whyNotRun(now)) found.push(...stopped);
      else
        found.push(
          ...change.newConditions(),
          ...change.fewerSystems(),
          ...change.smallerMatrix(),
          ...change.fewerInputs(),
          ...(await change.fewerPaths(comparison)),
        );
    }
  // One edit of a trigger stops every job of the file.
  return [
    ...new Map(
      found.toReversed().map((each) => [`${each.after?.path} ${each.after?.line} ${each.severity}`, each]),
    ).values(),
  ].reverse();
}
