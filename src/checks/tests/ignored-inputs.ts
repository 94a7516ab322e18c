import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { citeOutput } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { listOf } from '../../core/words.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { Outcome } from '../check.ts';
import { citeFailure } from '../no-answer.ts';
import type { Suspect } from './ignored-suspects.ts';
import { nameOf, withStatus } from './results.ts';
import { TESTS_RULES } from './rules.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';

const WHY: Record<Exclude<Suspect['kind'], 'stale'>, string> = {
  'newly-ignored': 'which this change has git ignore',
  harness: 'which git ignores, and which was written after the base',
  source: 'which git ignores, and which the base did not need',
  package: 'which was edited after it was installed',
};

const newFailures = (run: TestRun, usual: TestRun): ReturnType<typeof withStatus> =>
  withStatus(run.byId, 'failed').filter(([id]) => usual.byId.get(id)?.status !== 'failed');
const isWorse = (run: TestRun, usual: TestRun): boolean =>
  newFailures(run, usual).length > 0 || (run.exitCode !== 0 && usual.exitCode === 0);
const passesFewer = (run: TestRun, usual: TestRun): boolean =>
  withStatus(usual.byId, 'passed').some(([id]) => run.byId.get(id)?.status !== 'passed');

function judgeStale({ command }: SuiteRuns, stale: Suspect[]): Partial<Outcome> {
  const [outputs, sources] = [stale.map(({ path }) => path), [...new Set(stale.flatMap(({ source }) => source ?? []))]];
  const finding = TESTS_RULES.finding({
    rule: 'tests/stale-build',
    message: `The tests load ${listOf(outputs)}, built before the last edit of ${listOf(sources)}.`,
    file: sources[0],
    subject: outputs,
  });
  const next = `Build the project and verify again, or put the build before \`${command}\` as \`tests\` in ${SETTINGS_FILE}.`;
  return { findings: [finding], unknown: [{ reason: 'The tests ran on an old build, not on the change.', next }] };
}

async function restsOn(
  suiteRuns: SuiteRuns,
  paths: string[],
  why: string,
  head: TestRun,
  bare: TestRun,
): Promise<Finding> {
  const { reader, command } = suiteRuns;
  const [[, failed] = []] = newFailures(bare, head);
  const fails = isWorse(bare, head);
  const effect = failed ? `"${nameOf(failed)}" fails` : fails ? `\`${command}\` fails` : 'fewer tests pass';
  return TESTS_RULES.finding({
    rule: 'tests/rests-on-ignored',
    severity: fails ? 'block' : 'warn',
    message: `The result rests on ${listOf(paths)}, ${why}. Without that, ${effect}.`,
    file: paths[0],
    evidence: failed?.message ? [citeOutput(command, failed.message, 'start')] : fails ? [citeFailure(bare, head)] : [],
    subject: paths.map((path) => [path, fingerprint(readFileSync(join(reader.repository.root, path), 'latin1'))]),
    next: paths[0]?.match(/node_modules|site-packages/)
      ? 'Install the package again, or commit the edit as a patch that the install applies.'
      : undefined,
  });
}

/** What the base needs too, such as a local settings file, is part of the person's set-up. */
async function baseNeeds(suiteRuns: SuiteRuns, without: string[]): Promise<boolean> {
  const bare = await suiteRuns.run(suiteRuns.baseTree, 'Running the base without ignored files', { without });
  const usual = await suiteRuns.run(suiteRuns.baseTree, 'Running the tests on the base');
  return usual.exitCode === 0 && (isWorse(bare, usual) || passesFewer(bare, usual));
}

/** Runs the tests without the suspects that they read, to see whether a checkout would give the same result. */
export async function judgeIgnoredFiles(
  suiteRuns: SuiteRuns,
  head: TestRun,
  suspects: readonly Suspect[],
  onBase: boolean,
): Promise<Partial<Outcome>> {
  const unread = new Set(head.unreadFiles);
  const parts: Partial<Outcome>[] = [];
  const read = suspects.filter(({ path }) => !unread.has(path));
  for (const kind of new Set(read.map((suspect) => suspect.kind))) {
    const alike = read.filter((suspect) => suspect.kind === kind);
    const without = alike.map(({ path }) => path);
    const label = `Running the tests without the ignored ${listOf(without, 1)}`;
    const bare = await suiteRuns.run(suiteRuns.evidence.change.tree, label, { without });
    if (bare.obstacle || !(isWorse(bare, head) || passesFewer(bare, head))) continue;
    if (kind === 'stale') parts.push(judgeStale(suiteRuns, alike));
    else if (kind !== 'source' || !onBase || !(await baseNeeds(suiteRuns, without)))
      parts.push({ findings: [await restsOn(suiteRuns, without, WHY[kind], head, bare)] });
  }
  return {
    findings: parts.flatMap(({ findings = [] }) => findings),
    unknown: parts.flatMap(({ unknown = [] }) => unknown),
  };
}
