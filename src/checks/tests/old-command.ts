import { editOf, pathsOf } from '../../core/change.ts';
import type { FindingDraft } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';
import { listOf } from '../../core/words.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Outcome } from '../check.ts';
import { citeFirstDifference } from '../first-difference.ts';
import { citeFailure, obstacleIn } from '../no-answer.ts';
import { droppedThatFail } from './dropped-tests.ts';
import { hasFailed } from './failures.ts';
import { oldTestsOnNewCode } from './mixed-trees.ts';
import { RemovedFeatures } from './removed-features.ts';
import { TESTS_RULES, type TestsRule } from './rules.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';

/** The same question as for single tests, for a command that has nothing but its exit code. */
export async function judgeOldCommand(suiteRuns: SuiteRuns, head: TestRun): Promise<Partial<Outcome>> {
  const { evidence, edits, reader } = suiteRuns;
  const label = "Running the base's tests on the new code";
  const touched = edits.tests.filter((file) => file.before);
  const tree =
    touched.length + edits.harness.length > 0 ? await oldTestsOnNewCode(evidence, edits) : evidence.change.tree;
  if (tree === evidence.change.tree) return {};
  const old = await suiteRuns.run(tree, label);
  const obstacle = obstacleIn(old, "With the base's tests on the new code: ");
  if (obstacle) return { unknown: [obstacle] };
  if (!hasFailed(old)) return {};

  // Put back the edited tests alone. If that is enough to fail, nothing had to be dropped.
  const edited = touched.filter((file) => file.after);
  const editedOnly =
    edited.length > 0 &&
    (await suiteRuns.run(await oldTestsOnNewCode(evidence, { ...edits, tests: edited }, false), label));
  const wasEdit = editedOnly && hasFailed(editedOnly);
  const causes = wasEdit ? edited : [...touched.filter((file) => !file.after), ...edits.harness];
  const [first] = causes;
  if (!first) return {};
  const names = listOf(causes.map(({ path }) => path));
  const mayChange = patternFinder(evidence.contract?.mayChangeTests ?? []);
  const isRetired =
    causes.every(({ path }) => roleOf(path) !== 'harness') &&
    (await RemovedFeatures.of(reader, edits.source)).missedBy(old.output);
  const dropped = wasEdit && !isRetired ? await droppedThatFail(suiteRuns, edited) : undefined;
  const gone = dropped?.length ? listOf(dropped.map((name) => `"${name}"`)) : `what was taken out of ${names}`;
  const verdict: Omit<FindingDraft<TestsRule>, 'subject'> = isRetired
    ? { rule: 'tests/removed-with-feature', message: `Tests in ${names} were removed together with ${isRetired}.` }
    : dropped
      ? {
          rule: 'tests/no-longer-runs',
          message: `\`${old.command}\` passes, but fails on the new code with ${gone} put back.`,
        }
      : wasEdit
        ? {
            rule: 'tests/pinned-behaviour-changed',
            severity: causes.every((file) => pathsOf(file).every(mayChange)) ? 'note' : 'warn',
            message: `Tests were edited in ${names}, and their old version fails on the new code.`,
          }
        : {
            rule: 'tests/no-longer-runs',
            message: `\`${old.command}\` passes, but fails on the new code with the base's ${names}.`,
            next: "Bring back the base's tests and test settings, and make them pass.",
          };
  const { line, evidence: difference } = await citeFirstDifference(reader, first);
  const quotes = [...difference, citeFailure(old, head)];
  return {
    findings: [
      TESTS_RULES.finding({ ...verdict, file: first.path, line, evidence: quotes, subject: causes.map(editOf) }),
    ],
  };
}
