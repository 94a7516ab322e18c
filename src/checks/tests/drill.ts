import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { count, inCode } from '../../core/words.ts';
import { withFailingStart, withFailingTests } from '../../languages/mutators/tests.ts';
import type { TreeEdit } from '../../platform/git/edit-tree.ts';
import type { CommandRun } from '../../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { Drill, DrillContext } from '../check.ts';
import { caughtOrUnknown, expectSilence, noAnswer } from '../drill.ts';
import { parsed, readCommand, rewritten, testFiles, wreck } from '../drill-files.ts';
import type { Drilled } from '../drilled.ts';
import { missingTool, obstacleIn, unanswered } from '../no-answer.ts';
import { drillSelection } from './drill-selection.ts';
import { locate, mayLiveIn } from './locate.ts';
import { TESTS_RULES } from './rules.ts';
import { planSuites } from './suites.ts';

const MOST_SUITES = 10;
const MOST_FILES = 500;

interface Subject {
  context: DrillContext;
  suite: Suite;
  clean: CommandRun;
  files: string[];
  fault: string;
}

/** One test that the command was seen to run and pass. */
async function oneBroken({ context, clean, files }: Subject): Promise<TreeEdit[]> {
  for (const result of clean.tests.filter(({ status }) => status === 'passed').slice(0, MOST_FILES)) {
    const homes = await Promise.all(
      files.filter((path) => mayLiveIn(result, path)).map((path) => parsed(context, path)),
    );
    const found = locate(
      result,
      homes.flatMap((file) => file ?? []),
    );
    const text = found?.testCase.marks.length === 0 && withFailingTests(found.file, [found.testCase]);
    if (found && text) return [await rewritten(context, found.file.path, text)];
  }
  return [];
}

/** Whichever tests the command collects, one of these is among them. */
async function allBroken({ context, files }: Subject): Promise<TreeEdit[]> {
  const edits: TreeEdit[] = [];
  for (const path of files.slice(0, MOST_FILES)) {
    const file = await parsed(context, path);
    const text = file && (withFailingTests(file, file.model.tests) ?? withFailingStart(file));
    if (text) edits.push(await rewritten(context, path, text));
  }
  return edits;
}

async function tryEdits({ context, fault }: Subject, edits: TreeEdit[]): Promise<Drilled | undefined> {
  if (edits.length === 0) return undefined;
  const outcome = await context.judge({ edits, sandbox: context.sandbox, contract: undefined });
  return caughtOrUnknown(fault, outcome, (finding) =>
    TESTS_RULES.made(finding, 'tests/failing', 'tests/command-failed'),
  );
}

/** The planted tests may lie where the command rightly does not look. It is accused only if nothing can fail it. */
async function explainPass(subject: Subject, brokenTests: TreeEdit[]): Promise<Drilled> {
  const { context, suite, clean, fault } = subject;
  const { scripts, isIdle } = await readCommand(context, suite.command, suite.folder);
  if (brokenTests.length === 0) {
    const answer = await tryEdits({ ...subject, fault: 'broken code' }, await wreck(context, ['source'], scripts));
    if (answer) return answer;
  }
  const rubble = await wreck(context, ['source', 'test', 'support', 'other', 'prose'], scripts);
  const label = `Running the tests on broken files: ${suite.command}`;
  const run = await context.sandbox.run({ ...suite, tree: await context.treeWith(rubble), readTests: true, label });
  const obstacle = obstacleIn(run);
  if (obstacle) return noAnswer(fault, obstacle);
  const called = inCode(suite.command);
  const failing = `a failing test in ${count(brokenTests.length, 'file')}`;
  const hasFailed = run.exitCode !== 0 || run.tests.some(({ status }) => status === 'failed');
  if (hasFailed && brokenTests.length === 0)
    return {
      fault: 'broken files',
      result: 'caught',
      says: `${called} fails with ${count(rubble.length, 'file')} broken.`,
    };
  if (hasFailed)
    return noAnswer(fault, {
      reason: `${called} can fail, but it passes with ${failing}.`,
      next: 'Check that it runs the tests.',
    });
  // A script that was spared may be the whole project, with tests of its own.
  const isSelfContained = scripts.some((path) => roleOf(path) !== 'harness') || clean.tests.length > 0;
  if (!isIdle && brokenTests.length === 0 && (rubble.length === 0 || isSelfContained))
    return noAnswer(fault, {
      reason: `Found nothing to break that ${called} looks at.`,
      next: 'Break a test by hand.',
    });
  const planted = [...(brokenTests.length > 0 ? [failing] : []), `${count(rubble.length, 'file')} broken outright`];
  const next = `Set \`tests\` in ${SETTINGS_FILE} to a command that runs the tests.`;
  return { fault, result: 'not-a-check', says: `${called} passes with ${planted.join(', and with ')}. ${next}` };
}

function faultFor({ folder, command }: Suite, suites: readonly Suite[]): string {
  const sharesFolder = suites.some((other) => other.folder === folder && other.command !== command);
  return `a failing test${folder ? ` in ${folder}` : ''}${sharesFolder ? ` for ${inCode(command)}` : ''}`;
}

async function drillSuite(unrun: Omit<Subject, 'clean'>, sample: string): Promise<Drilled[]> {
  const { context, suite, fault } = unrun;
  const { sandbox, evidence } = context;
  const label = `Running the tests: ${suite.command}`;
  const recordsReach = !sandbox.mapsOf(suite).breaksWhenRecorded;
  const clean = await sandbox.run({ ...suite, tree: evidence.change.tree, readTests: true, recordsReach, label });
  const obstacle = obstacleIn(clean) ?? missingTool(clean);
  if (obstacle) return [noAnswer(fault, obstacle)];
  if (clean.exitCode !== 0 && !clean.tests.some(({ status }) => status === 'passed'))
    return [noAnswer(fault, unanswered(clean, `${inCode(suite.command)} fails before anything is planted.`))];

  const subject = { ...unrun, clean };
  const one = await oneBroken(subject);
  const isNews = (finding: Finding): boolean => !TESTS_RULES.made(finding, 'tests/already-failing');
  const touched = [one[0]?.path ?? sample];
  const noise = expectSilence(await context.judge({ touched, sandbox, contract: undefined }), isNews);
  if (noise.some(({ result }) => result === 'unknown')) return noise;
  const first = await tryEdits(subject, one);
  if (first) return [...noise, first, ...(await drillSelection(context, suite, clean))];
  const every = await allBroken(subject);
  return [...noise, (await tryEdits(subject, every)) ?? (await explainPass(subject, every))];
}

export const drill: Drill = async (context) => {
  const { evidence } = context;
  const skipped = (says: string): Drilled => ({ fault: 'a failing test', result: 'skipped', says });
  if (evidence.settings.tests === false) return [skipped(`${SETTINGS_FILE} says that the project has none.`)];
  const files = await testFiles(context);
  const code = files.length > 0 ? files : context.paths.filter((path) => roleOf(path) !== 'prose');
  const { suites } = await planSuites(evidence, code);
  if (suites.length === 0) {
    const next = `Name one in ${SETTINGS_FILE}, or write \`tests: false\` there if the project has none.`;
    return [noAnswer('a failing test', { reason: 'Found no test command.', next })];
  }
  const drilled: Drilled[] = [];
  for (const { folder, command, install } of suites.slice(0, MOST_SUITES)) {
    const suite = { folder, command, install };
    const own = await ownFiles(context, suite, code, suites.length);
    const tests = new Set(own);
    const subject = { context, suite, files: files.filter((path) => tests.has(path)), fault: faultFor(suite, suites) };
    drilled.push(...(await drillSuite(subject, own[0] ?? '')));
  }
  const rest = suites.length - MOST_SUITES;
  return rest > 0 ? [...drilled, skipped(`${count(rest, 'more test command')} not drilled.`)] : drilled;
};

/** With several suites, another's catch must not be put down to this one. */
async function ownFiles({ evidence }: DrillContext, suite: Suite, paths: string[], suites: number): Promise<string[]> {
  if (suites === 1) return paths;
  const own: string[] = [];
  const near = paths.filter((path) => !suite.folder || path.startsWith(`${suite.folder}/`));
  for (const alike of groupBy(near, (path) => posix.dirname(path) + posix.extname(path)).values()) {
    const planned = await planSuites(evidence, alike.slice(0, 1));
    if (planned.suites.some(({ folder, command }) => folder === suite.folder && command === suite.command))
      own.push(...alike);
  }
  return own;
}
