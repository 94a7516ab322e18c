import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agentFindings, failureOf, type Ran, retryFindings, watchFinding } from '../../checks/outputs/ending.ts';
import { RUNS_COMPARED } from '../../checks/outputs/history.ts';
import { ownCommand } from '../../checks/outputs/own-command.ts';
import { WATCH_RULES } from '../../checks/outputs/watch-rules.ts';
import { statusOf } from '../../core/verdict.ts';
import { inCode } from '../../core/words.ts';
import { startOf } from '../../platform/process/tree.ts';
import type { Delivery } from '../../services/alerts/index.ts';
import { JobLog } from '../../services/outputs/job-log.ts';
import { type JobRequest, runJob } from '../../services/outputs/job-process.ts';
import type { ProjectOptions } from '../../services/project.ts';
import { type Job, STDOUT, type WatchReport } from '../../services/settings/job.ts';
import { type JobContext, withJobContext } from './context.ts';
import { defineJob, type JobFlags, recordDefinition, withoutSecrets } from './definition.ts';
import type { Launch } from './launch.ts';
import { hiddenFailureIn, launchOf, pipesIntoTee, withStatusesIn } from './launch.ts';
import { expectStricter, stricterOf } from './looser.ts';
import { expectOutputs, type JudgedOutputs } from './outputs.ts';
import { deliver, record } from './record.ts';
import type { Broken } from './standing.ts';
import { brokenOf, isBroken } from './standing.ts';

export interface WatchOptions extends ProjectOptions, Pick<JobRequest, 'stdout' | 'stderr' | 'signal'> {
  name: string;
  /** Without one, the job's `run`. Without either, or with `isAfterTheFact`, the outputs are checked as they are. */
  command: string[];
  isAfterTheFact?: boolean;
  flags: JobFlags;
}

export interface Watched extends Omit<WatchReport, 'carried'> {
  broken?: Broken;
  deliveries: Delivery[];
}

/** Files in a scratch folder, where the run needs them. */
interface Records {
  stdout?: string;
  statuses?: string;
}

async function run(
  context: JobContext,
  job: Job,
  launch: Launch,
  options: WatchOptions,
  { stdout: stdoutFile, statuses }: Records,
): Promise<Ran> {
  const { timeoutSeconds } = job;
  const { pid } = process;
  context.journal.append('watch-start', options.name, {
    version: 1,
    pid,
    started: startOf(pid),
    timeoutSeconds,
    zone: process.env.TZ ?? null,
  });
  const log = new JobLog();
  const copy = stdoutFile === undefined ? undefined : openSync(stdoutFile, 'w');
  const onData: JobRequest['onData'] = (stream, chunk) => {
    log.add(stream, chunk);
    if (stream === 'stdout' && copy !== undefined) writeFileSync(copy, chunk);
  };
  const ending = await runJob({
    ...options,
    ...(statuses ? await withStatusesIn(statuses, launch) : launch),
    timeoutSeconds,
    onData,
  });
  if (copy !== undefined) closeSync(copy);
  log.end();
  return {
    program: launch.argv[0] ?? '',
    ending,
    log,
    masker: context.masker,
    hiddenFailure: statuses ? hiddenFailureIn(statuses) : undefined,
  };
}

/** Fixes everything that judges, then runs the job, then judges it. */
async function examine(
  context: JobContext,
  job: Job,
  options: WatchOptions,
  launch: Launch | undefined,
  records: Records,
): Promise<JudgedOutputs & { ran?: Ran; failsStricter?: boolean }> {
  const { name, signal } = options;
  const { journal, folder, masker } = context;
  const earlier = journal.find({ kind: 'watch', key: name, limit: 2 * RUNS_COMPARED }).map(({ body }) => body.carried);
  const last = earlier[0]?.outputs ?? {};
  const means = { isAfterTheFact: !launch, last, masker, signal };
  const judgeOutputs = await expectOutputs(job, folder, {
    ...means,
    shapes: earlier.map((run) => run?.shapes ?? {}),
  });
  const stored = journal.latest('job', name)?.body.definition ?? job;
  const stricter = stricterOf(journal, name, stored);
  const meetsStricter = stricter && (await expectStricter(stricter, stored, folder, means));
  const own = { folder, timeoutSeconds: job.timeoutSeconds, masker, signal };
  const probe = job.probe === undefined ? undefined : ownCommand(job.probe, own);

  const ran = launch && (await run(context, job, launch, options, records));
  const failure = ran && (await failureOf(job, ran));
  // What a failed command left is no news, and the cause should stand alone.
  if (ran && failure)
    return {
      ran,
      findings: [
        failure,
        ...agentFindings(job, ran, false).filter((each) => WATCH_RULES.made(each, 'watch/tools-denied')),
      ],
      unknown: [],
      outputs: [],
      memory: last,
    };

  const failsStricter = meetsStricter && !(await meetsStricter(ran, records.stdout));
  const judged = { ...(await judgeOutputs(records.stdout)), failsStricter };
  const { findings, unknown } = judged;
  const answer = await probe?.({});
  if (answer?.unknown) unknown.push(answer.unknown);
  if (answer?.failure) {
    const message = `The probe ${inCode(job.probe ?? '')} does not find the work done.`;
    findings.push(watchFinding('watch/probe-failed', message, { evidence: answer.failure }));
  }
  const isProductive =
    findings.every(({ severity }) => severity !== 'block') && (judged.outputs.length > 0 || job.outputs.length === 0);
  if (job.outputs.length === 0 && !probe) {
    const next = 'Name what it produces with --output, or give it a --probe.';
    const message = 'Only the exit status was checked, so whatever the job reports is unverified.';
    if (!ran) unknown.push({ reason: 'The job has no output and no probe, so there is nothing to check.', next });
    else if (!job.mayBeSilent) findings.push(watchFinding('watch/unverified', message, { next }));
  }
  if (!ran) return judged;
  return {
    ...judged,
    ran,
    findings: [...agentFindings(job, ran, isProductive), ...findings, ...(await retryFindings(job, ran))],
  };
}

/** Runs a job, or looks at what it left, and records the verdict. */
export function watch(options: WatchOptions): Promise<Watched> {
  const { name, flags, command, signal } = options;
  return withJobContext(options, async (context) => {
    const startedAt = new Date().toISOString();
    const job = defineJob(context, name, flags, command.length > 0);
    const loosened = recordDefinition(context.journal, name, await withoutSecrets(context, job, flags));
    const launch = launchOf(context, job, options);
    const keepsStdout = launch && job.outputs.some(({ path }) => path === STDOUT);
    const hidesStatus = launch && pipesIntoTee(launch);
    const scratch = keepsStdout || hidesStatus ? mkdtempSync(join(dirname(context.journal.path), 'stdout-')) : '';
    const { ran, findings, unknown, outputs, memory, shapes, failsStricter } = await examine(
      context,
      job,
      options,
      launch,
      {
        stdout: keepsStdout ? join(scratch, 'stdout') : undefined,
        statuses: hidesStatus ? join(scratch, 'statuses') : undefined,
      },
    ).finally(() => scratch && rmSync(scratch, { recursive: true, force: true }));
    const draft: Omit<WatchReport, 'carried'> = {
      version: 1,
      name,
      verdict: statusOf(findings, unknown),
      ...(await context.masker.maskRecord({ findings, unknown })),
      mode: ran ? 'run' : 'check',
      startedAt,
      exitCode: ran?.ending.exitCode,
      seconds: ran?.ending.seconds,
      outputs,
      loosened,
    };
    if (failsStricter && !isBroken(draft)) draft.passesOnlyLoosened = true;
    record(context, draft, { outputs: memory, shapes });
    const broken = isBroken(draft) ? brokenOf(context.journal, name) : undefined;
    // A run that was interrupted still has its alert to send.
    return { ...draft, broken, deliveries: await deliver(context, signal?.aborted ? undefined : signal) };
  });
}
