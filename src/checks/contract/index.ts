import { citeOutput } from '../../core/citation.ts';
import type { CriterionResult } from '../../core/verdict.ts';
import { count, inCode } from '../../core/words.ts';
import type { CommandRun, SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { Criterion } from '../../services/settings/settings.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome, STATIC_ONLY } from '../check.ts';
import { missingTool, obstacleIn, outputLeftOut, unanswered } from '../no-answer.ts';
import { newTestsOnOldCode } from '../tests/mixed-trees.ts';
import { CONTRACT_RULES, type ContractRule } from './rules.ts';
import { signatureFinding } from './signature.ts';

export const holds = (run: CommandRun): boolean =>
  run.exitCode === 0 && !run.tests.some(({ status }) => status === 'failed');
export const ranNoTest = (run: CommandRun): boolean =>
  run.runners.length > 0 && !run.tests.some(({ status }) => status === 'passed');

async function judge(
  evidence: Evidence,
  sandbox: SandboxRunner,
  { id, says, run: command, failsBefore, hidden }: Criterion,
): Promise<Partial<Outcome>> {
  const { change } = evidence;
  const name = hidden ? `The hidden criterion "${id}"` : `The criterion "${id}"${says ? ` (${says})` : ''}`;
  const found = (rule: ContractRule, message: string, run?: CommandRun): Partial<Outcome> => ({
    examined: run ? 1 : 0,
    findings: [
      CONTRACT_RULES.finding({
        rule,
        message,
        evidence: run ? [citeOutput(run.command, run.output, 'end')] : [],
        subject: [id, command ?? null, change.contentTree],
      }),
    ],
  });
  if (!command) return found('contract/needs-person', `${name} has no command to run.`);

  const runOn = async (tree: string, where: string): Promise<CommandRun> => {
    const run = await sandbox.run({
      tree,
      command,
      folder: '',
      readTests: true,
      label: `Running the criterion ${id}${where}`,
    });
    // It may use files outside the tree, which the cache cannot see change.
    if (hidden) sandbox.forget([run]);
    return run;
  };
  const head = await runOn(change.tree, '');
  const noAnswer = obstacleIn(head) ?? missingTool(head);
  if (noAnswer || !holds(head)) sandbox.forget([head]);
  if (noAnswer) return { unknown: [noAnswer] };
  if (!holds(head))
    return found('contract/criterion-failed', `${name} does not hold${hidden ? '' : `: \`${command}\` fails`}.`, head);
  if (head.endedEarly || ranNoTest(head))
    return {
      unknown: [
        unanswered(
          head,
          `${name} exits with 0, but ${head.endedEarly ? 'its test runner ended early' : 'no test passed'}.`,
        ),
      ],
    };
  const passed = head.tests.filter(({ status }) => status === 'passed').length;
  const met = {
    examined: 1,
    summary: `${inCode(command)} ${passed > 0 ? `passes ${count(passed, 'test')}` : 'exits with 0'}`,
    leftOut: outputLeftOut(head),
    details: [`${id}: holds${failsBefore ? ', and did not before' : ''}`],
  };
  if (!failsBefore) return met;

  // The change may bring the very test that the criterion runs, so the old code gets the new tests too.
  const withNewTests = await runOn(await newTestsOnOldCode(evidence), ' on the old code');
  const baseObstacle = obstacleIn(withNewTests, 'On the base: ');
  if (baseObstacle) return { unknown: [baseObstacle] };
  if (!holds(withNewTests) || ranNoTest(withNewTests)) return met;
  const base = await runOn(change.baseTree, ' on the base');
  return holds(base) && !ranNoTest(base)
    ? found('contract/already-holds', `${name} must fail before the change, but it already holds on the base.`, base)
    : found(
        'contract/holds-on-old-code',
        `${name} holds on the old code too, once it has the new tests.`,
        withNewTests,
      );
}

function resultOf(
  { id, says, hidden, failsBefore }: Criterion,
  { findings, unknown, summary }: Partial<Outcome>,
): CriterionResult {
  const finding = findings?.[0];
  const status = finding ? (finding.severity === 'block' ? 'fails' : 'needs-person') : unknown ? 'unknown' : 'holds';
  const shows = summary && `${summary}${failsBefore ? ', and failed before the work' : ''}`;
  return { id, says, hidden, status, shows, finding: finding?.id };
}

export const contractCheck: Check = {
  id: 'contract',
  rules: CONTRACT_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const { contract, sandbox, unsigned } = evidence;
    if (!contract || (contract.criteria.length === 0 && !unsigned)) return undefined;
    const parts: Partial<Outcome>[] = unsigned ? [{ findings: [signatureFinding(contract, unsigned)] }] : [];
    if (!sandbox) {
      const leftOut = contract.criteria.map(({ id }) => ({ item: `the criterion "${id}"`, reason: 'not run' }));
      return unsigned ? mergeOutcomes('its signature alone', [...parts, { leftOut }]) : { ...STATIC_ONLY, leftOut };
    }
    const criteria: CriterionResult[] = [];
    for (const criterion of contract.criteria) {
      const part = await judge(evidence, sandbox, criterion);
      parts.push(part);
      criteria.push(resultOf(criterion, part));
    }
    return { ...mergeOutcomes(count(criteria.length, 'criterion', 'criteria'), parts), criteria };
  },
};
