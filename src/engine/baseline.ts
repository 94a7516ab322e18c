import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { likelyCause } from '../checks/no-answer.ts';
import { hasFailed, whyNoAnswer } from '../checks/tests/failures.ts';
import { indexTests, nameOf } from '../checks/tests/results.ts';
import { citeOutput } from '../core/citation.ts';
import { listOf, wholeWords } from '../core/words.ts';
import type { SandboxRunner } from '../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';
import { detectSuites } from '../tools/detection/detect.ts';
import { roleOf } from '../tools/file-roles.ts';
import type { Suite } from '../tools/results/test-run.ts';
import type { OpenChange } from './open-change.ts';
import { withSandbox } from './open-sandbox.ts';
import type { Row, Section } from './section.ts';
import { measuredSection, onlyUnknown } from './section.ts';

export interface DossierOptions {
  /** False runs none of the project's code. */
  runsTests: boolean;
  fresh?: boolean;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

const MOST_SUITES = 3;
const MOST_FAILURES = 5;
const SAMPLED_TESTS = 20;

const titleOf = ({ command, folder }: Suite): string => `\`${command}\`${folder ? ` in ${folder}` : ''}`;

/** Those of the relevant files, or else of the root, or else of wherever tests lie. */
async function findSuites(opened: OpenChange, paths: readonly string[], relevant: readonly string[]): Promise<Suite[]> {
  const { settings, reader } = opened;
  if (settings.tests) return [{ folder: '', command: settings.tests }];
  const onDisk = (path: string): boolean => existsSync(join(reader.repository.root, path));
  const choices = [
    () => relevant.filter((path) => ['source', 'test'].includes(roleOf(path))),
    () => paths.filter((path) => !path.includes('/')),
    () => paths.filter((path) => roleOf(path) === 'test').slice(0, SAMPLED_TESTS),
  ];
  for (const choose of choices) {
    const { suites } = await detectSuites({
      tree: reader.after,
      paths: choose(),
      onDisk,
      root: reader.repository.root,
      env: process.env,
    });
    if (suites.length > 0) return suites;
  }
  return [];
}

/** Without times, so that the same tree gives the same exhibit. */
async function runSuite(
  sandbox: SandboxRunner,
  tree: string,
  suite: Suite,
): Promise<{ rows: Row[]; unknown?: string }> {
  const plain = await sandbox.run({ ...suite, tree, readTests: true, label: `Running the tests: ${suite.command}` });
  const run = { ...plain, byId: indexTests(plain.tests) };
  const obstacle = whyNoAnswer(run) ?? (hasFailed(run) ? likelyCause(run) : undefined);
  if (obstacle) sandbox.forget([plain]);
  const tally = (['passed', 'failed', 'skipped'] as const).flatMap((status) => {
    const amount = run.tests.filter((test) => test.status === status).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
  const result = `${tally.join(', ') || 'no single test was seen'} (exit ${run.exitCode})`;
  const verb = obstacle ? 'gives no clear baseline' : hasFailed(run) ? 'already fails' : 'passes';
  const failed = run.tests.filter(({ status }) => status === 'failed');
  const failures = failed.slice(0, MOST_FAILURES).map((test) => ({
    text: `failed: ${nameOf(test)}${test.file ? ` (${test.file})` : ''}: ${wholeWords(test.message ?? '', 200)}`,
    says: `"${nameOf(test)}" fails before any work.`,
  }));
  const output = hasFailed(run) && failed.length === 0 ? citeOutput(run.command, run.output, 'end').quote : '';
  const text = `${titleOf(suite)} ${verb}${run.obstacle ? '' : `: ${result}`}`;
  return {
    rows: [{ text, says: `${text}.` }, ...failures, ...(output ? [{ text: `its output ends: ${output}` }] : [])],
    unknown: obstacle && `The baseline of ${titleOf(suite)} is not known. ${obstacle}`,
  };
}

export async function describeTests(
  opened: OpenChange,
  paths: readonly string[],
  relevant: readonly string[],
  { runsTests, fresh, signal, onProgress }: DossierOptions,
): Promise<Section> {
  if (opened.settings.tests === false) return onlyUnknown(`There is no baseline: ${SETTINGS_FILE} switches tests off.`);
  const suites = await findSuites(opened, paths, relevant);
  if (suites.length === 0)
    return onlyUnknown(
      `No test command was found, so there is no baseline. Name one as \`tests\` in ${SETTINGS_FILE}.`,
    );
  const rows: Row[] = [];
  const unknowns: string[] = [];
  if (runsTests)
    await withSandbox(opened, { fresh, signal, onProgress }, async (sandbox) => {
      for (const suite of suites.slice(0, MOST_SUITES)) {
        const measured = await runSuite(sandbox, opened.taken.change.tree, suite);
        rows.push(...measured.rows);
        if (measured.unknown) unknowns.push(measured.unknown);
      }
    });
  const notRun = suites.slice(runsTests ? MOST_SUITES : 0).map(titleOf);
  for (const title of notRun.slice(0, MOST_SUITES))
    rows.push({ text: `test command, not run: ${title}`, says: `The tests run with ${title}.` });
  if (notRun.length > 0) unknowns.push(`The tests were not run, so whether ${listOf(notRun)} passes is not known.`);
  return measuredSection(opened, 'tests', rows, unknowns);
}
