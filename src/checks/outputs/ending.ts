import { citeOutput } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import { count, duration, listOf, wholeWords } from '../../core/words.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import type { JobLog } from '../../services/outputs/job-log.ts';
import type { JobEnding } from '../../services/outputs/job-process.ts';
import { type Job, STDOUT } from '../../services/settings/job.ts';
import { WATCH_RULES, type WatchRule } from './watch-rules.ts';

export interface Ran {
  program: string;
  ending: JobEnding;
  log: JobLog;
  masker: Masker;
  /** The status of a command that failed before `| tee`. */
  hiddenFailure?: number;
}

export function watchFinding(rule: WatchRule, message: string, more: Partial<Omit<Finding, 'rule'>> = {}): Finding {
  return WATCH_RULES.finding({ rule, message, ...more, subject: null });
}

async function quoted({ program, masker }: Ran, text: string): Promise<Pick<Finding, 'evidence'>> {
  return { evidence: text ? [citeOutput(program, await masker.mask(text), 'end')] : [] };
}

function adviceOnAbsent(program: string): string {
  if (/\s/.test(program)) return "No shell reads the command. Leave out the quotes, or write -- sh -c 'COMMAND'.";
  return program.includes('/')
    ? 'Check its path, and the interpreter on its first line, which must not end in CRLF.'
    : "Give its full path, since cron's PATH is short.";
}

/** Why the command did not end well, if it did not. */
export async function failureOf(job: Job, ran: Ran): Promise<Finding | undefined> {
  const { program, ending, log, masker } = ran;
  const { exitCode, stopped, killedBy, startError } = ending;
  if (startError) {
    const isAbsent = startError.code === 'ENOENT';
    const next = isAbsent ? adviceOnAbsent(program) : undefined;
    return watchFinding(
      'watch/cannot-start',
      `${program} ${isAbsent ? 'was not found' : `cannot be started (${startError.code})`}.`,
      { next },
    );
  }
  const error = log.agent.ending?.error;
  // A search that finds nothing exits with 1.
  const hidden = job.mayBeSilent && ran.hiddenFailure === 1 && log.tail === '' ? undefined : ran.hiddenFailure;
  if (exitCode === 0 && !stopped && error === undefined && !hidden) return undefined;
  const tail = await quoted(ran, log.tail);
  if (stopped === 'interrupted') return watchFinding('watch/interrupted', 'The run was interrupted.', tail);
  if (stopped) {
    const message = `The command was stopped after ${duration(job.timeoutSeconds)}.`;
    return watchFinding('watch/timed-out', message, tail);
  }
  if (error !== undefined) {
    const said = wholeWords(await masker.mask(error), 300);
    return watchFinding('watch/model-error', `The agent ended with an error: ${said}`);
  }
  if (exitCode === 0)
    return watchFinding('watch/command-failed', `The command that is piped into \`tee\` exited with ${hidden}.`, tail);
  const how = killedBy ? `was killed by ${killedBy}` : `exited with ${exitCode}`;
  return watchFinding('watch/command-failed', `The command ${how}.`, tail);
}

export async function retryFindings({ retries: allowed }: Job, ran: Ran): Promise<Finding[]> {
  const { log } = ran;
  if (log.retries <= (allowed ?? 0)) return [];
  const message = `The command succeeded after ${count(log.retries, 'retry', 'retries')}${allowed ? `, and may need ${allowed}` : ''}.`;
  const severity = allowed === undefined ? 'warn' : undefined;
  return [watchFinding('watch/retried', message, { ...(await quoted(ran, log.lastRetry)), severity })];
}

/**
 * What an agent's own events add. The outcome decides: a denied tool or an empty reply is the cause of a run that
 * produced nothing, and no fault in one that produced its files.
 */
export function agentFindings(job: Job, { log }: Ran, isProductive: boolean): Finding[] {
  if (!log.agent.ending) return [];
  const { error, hasReply, hasToolCalls, deniedTools } = log.agent.ending;
  const isShown = job.probe !== undefined || job.outputs.some(({ path }) => path !== STDOUT);
  const findings: Finding[] = [];
  if (deniedTools.length > 0) {
    const next = isProductive ? undefined : "Allow it in the agent's flags or settings: nobody is there to ask.";
    const message = `The agent was denied ${listOf(deniedTools)}.`;
    const severity = !isProductive ? undefined : isShown ? 'note' : 'warn';
    findings.push(watchFinding('watch/tools-denied', message, { severity, next }));
  }
  if (error === undefined && !hasReply && !job.mayBeSilent && !(isShown && isProductive))
    findings.push(watchFinding('watch/empty-reply', "The agent's reply is empty."));
  if (error === undefined && hasReply && !hasToolCalls && !(isShown && isProductive))
    findings.push(
      watchFinding('watch/no-tool-call', 'The agent called no tool, so any action that it reports is unverified.'),
    );
  return findings;
}
