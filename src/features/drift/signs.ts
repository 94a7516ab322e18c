import type { Finding } from '../../core/finding.ts';
import { count, listOf } from '../../core/words.ts';
import { DRIFT_RULES, type DriftRule } from './rules.ts';
import { busyWeeks, type Counts, LEAST_RUNS_A_WEEK, LEAST_WEEKS, runsIn, type Series, sumOf } from './series.ts';

export interface Loosening {
  /** YYYY-MM-DD. */
  day: string;
  says: string;
  commit?: string;
}

export interface SilentHook {
  agent: string;
  lastFired?: string;
  /** How many of its sessions began here since, with no hook firing. */
  sessions: number;
}

export interface DriftEvidence {
  series: Series[];
  /** Oldest first. */
  loosenings: Loosening[];
  /** Whether a recent drill has seen it fail. Undefined for what no drill can try. */
  isDrilled(series: Series): boolean | undefined;
  /** What the last drill found to be no check. */
  notChecks: string[];
  silentHooks: SilentHook[];
  overdue: { name: string; says: string }[];
  /** Jobs whose latest runs all failed, or all had an unusual output. */
  ailing: { name: string; says: string }[];
}

const QUIET = { days: 28, runs: 10 };
const CLIMB = { rise: 0.2, to: 0.95 };
const FALL = { least: 3, earlierRuns: 10, by: 0.4 };
const GROWTH = { least: 3, share: 0.2, factor: 2 };
const INVENTION = { weeks: 4, least: 3, share: 0.1 };

const nameOf = ({ kind, name }: Series): string => `the ${kind} "${name}"`;
const percent = (share: number): string => `${Math.round(share * 100)}%`;
const shareOf = (counts: Counts, outcome: keyof Counts): number => counts[outcome] / runsIn(counts);

/** The message is part of the id. */
function warning(rule: DriftRule, message: string, quotes: string[] = [], next?: string): Finding {
  const evidence = quotes.map((quote) => ({ source: 'output' as const, quote }));
  return DRIFT_RULES.finding({ rule, message, next, evidence, subject: message });
}

function unproven({ series, isDrilled }: DriftEvidence): Finding[] {
  const idle = series.filter(
    (one) => one.quiet.days >= QUIET.days && one.quiet.runs >= QUIET.runs && isDrilled(one) === false,
  );
  if (idle.length === 0) return [];
  const message = `No recent drill shows that ${listOf(idle.map(nameOf), 8)} can still fail.`;
  const facts = idle.map(
    ({ name, quiet }) => `${name}: no failure in ${count(quiet.runs, 'run')} over ${count(quiet.days, 'day')}`,
  );
  const next = `Run \`readback drill\`${idle.some(({ name }) => name === 'witness') ? ', and `readback drill --seat NAME` for the witness' : ''}.`;
  return [warning('drift/never-fails', message, facts, next)];
}

/** A rise in each week, so that a job which broke once and was fixed stays quiet. */
function climbing(series: Series): Finding[] {
  const rates = busyWeeks(series.weeks).map((week) => shareOf(week, 'passed'));
  const top = rates.findLastIndex((rate, index) => index === 0 || rate !== rates[index - 1]);
  const foot = rates.slice(0, top + 1).findLastIndex((rate, index) => index === 0 || rate <= (rates[index - 1] ?? 0));
  const climb = rates.slice(foot, top + 1);
  const [from = 0, to = 0] = [climb[0], climb.at(-1)];
  if (series.kind === 'seat' || climb.length < LEAST_WEEKS || to < CLIMB.to || to - from < CLIMB.rise) return [];
  const message = `The pass rate of ${nameOf(series)} has climbed week by week: ${climb.map(percent).join(', ')}.`;
  return [warning('drift/climbing', message)];
}

/** Warnings and waivers do not count: they have signs of their own. */
function falling(series: Series): Finding[] {
  const recent = runsIn(sumOf(series.weeks.slice(-1))) >= LEAST_RUNS_A_WEEK ? 1 : 2;
  const [last, earlier] = [sumOf(series.weeks.slice(-recent)), sumOf(series.weeks.slice(0, -recent))];
  if (series.kind === 'seat' || last.failed < FALL.least || runsIn(earlier) < FALL.earlierRuns) return [];
  if (shareOf(last, 'failed') - shareOf(earlier, 'failed') < FALL.by) return [];
  const span = recent === 1 ? 'this week' : 'in the last two weeks';
  const message = `The ${series.kind} "${series.name}" failed ${last.failed} of ${runsIn(last)} runs ${span}, against ${earlier.failed} of ${runsIn(earlier)} before.`;
  return [warning('drift/falling', message)];
}

function growing(series: Series, outcome: 'waived' | 'unknown'): Finding[] {
  const [last, earlier] = [sumOf(series.weeks.slice(-1)), sumOf(series.weeks.slice(0, -1))];
  if (last[outcome] < GROWTH.least || runsIn(earlier) < LEAST_RUNS_A_WEEK) return [];
  const [now, before] = [shareOf(last, outcome), shareOf(earlier, outcome)];
  if (now < GROWTH.share || now < Math.min(before * GROWTH.factor, 1) || now === before) return [];
  const message = `${percent(now)} of this week's results for ${nameOf(series)} were ${outcome}, up from ${percent(before)}.`;
  return [warning(outcome === 'waived' ? 'drift/more-waivers' : 'drift/more-unknowns', message)];
}

function inventing(series: Series): Finding[] {
  const { confirmed, invented } = sumOf(series.weeks.slice(-INVENTION.weeks));
  if (invented < INVENTION.least || invented / (confirmed + invented) < INVENTION.share) return [];
  const message = `Of ${confirmed + invented} recent items from ${nameOf(series)}, ${invented} cited what is not there.`;
  return [
    warning(
      'drift/invents',
      message,
      [],
      `Measure it with \`readback drill --seat ${series.name}\`, or use another seat.`,
    ),
  ];
}

/** A single step is a decision. Several are a direction. */
function creeping(loosenings: readonly Loosening[]): Finding[] {
  const steps = new Set(loosenings.map(({ day, commit }) => commit ?? day)).size;
  if (steps < 2) return [];
  const lines = loosenings.map(({ day, says, commit }) => `${day}  ${says}${commit ? ` (${commit.slice(0, 8)})` : ''}`);
  return [warning('drift/loosened', `The settings have loosened in ${steps} steps.`, lines)];
}

function silent({ agent, lastFired, sessions }: SilentHook): Finding {
  const since = lastFired ? `have not fired since ${lastFired.slice(0, 10)}` : 'have never fired';
  return warning(
    'drift/silent-hooks',
    `The hooks of ${agent} ${since}, though ${count(sessions, 'session')} began here.`,
  );
}

/** A fall is said once. When failure has become usual for the job, this is all that is left of it. */
function stillAiling({ ailing, series }: DriftEvidence): Finding[] {
  const fallen = series.filter((one) => one.kind === 'job' && falling(one).length > 0).map(({ name }) => name);
  return ailing
    .filter(({ name }) => !fallen.includes(name))
    .map(({ name, says }) => warning('drift/stays-wrong', `The job "${name}" keeps going wrong.`, [says]));
}

/** What a person should look at. Nothing is ever adjusted. */
export function judgeDrift(evidence: DriftEvidence): Finding[] {
  const { series, loosenings, notChecks, silentHooks } = evidence;
  return [
    ...(notChecks.length > 0
      ? [warning('drift/not-a-check', `In the last drill, ${listOf(notChecks, 8)} passed a planted fault.`)]
      : []),
    ...evidence.overdue.map(({ name, says }) => warning('drift/overdue', `The job "${name}" is overdue. ${says}`)),
    ...stillAiling(evidence),
    ...creeping(loosenings),
    ...series.flatMap((one) => [
      ...falling(one),
      ...climbing(one),
      ...growing(one, 'waived'),
      ...growing(one, 'unknown'),
      ...inventing(one),
    ]),
    ...unproven(evidence),
    ...silentHooks.map(silent),
  ];
}
