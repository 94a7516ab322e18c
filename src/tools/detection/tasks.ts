import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { classify } from '../commands/classify.ts';
import { toolRunning } from '../list.ts';
import type { Suite } from '../results/test-run.ts';
import { foldersAbove, type ProjectFiles, type Step } from './project-files.ts';
import { testTasks } from './task-files.ts';

/** These install, or need a daemon, before any test runs. */
const NEEDS_MORE = /^(tox|nox|hatch|docker|npm|pnpm|yarn|bun)\b/;

/** A step that tests, in a way that no manifest would have told, and that can run here as it is written. */
async function isUsable(projectFiles: ProjectFiles, { words, folder }: Step): Promise<boolean> {
  const { kind, tool, delegation } = classify(words);
  const [program = ''] = words;
  const isCheckTarget = tool === 'make check';
  if (!(kind === 'test' || isCheckTarget) || words.some((word) => word.includes('$'))) return false;
  if (NEEDS_MORE.test(tool) || toolRunning(tool)) return false;
  // A build may generate the Makefile or the script.
  if (program === 'make') return delegation?.folder === '.' && projectFiles.has(folder, 'Makefile', 'GNUmakefile');
  const script = delegation?.to === 'file' ? delegation.names[0] : undefined;
  if (script) return (await projectFiles.paths()).includes(posix.join(folder, script));
  return projectFiles.program(program) !== undefined;
}

async function suiteIn(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const tasks = await testTasks(projectFiles, folder);
  const steps = tasks.length === 1 ? [] : (await projectFiles.workflowSteps()).filter((step) => step.folder === folder);
  const task =
    tasks.find(({ program }) => steps.some(({ words }) => words[0] === program && words.includes('test'))) ??
    tasks.find(({ program }) => projectFiles.program(program)) ??
    tasks[0];
  // Task skips a task whose sources it has seen before.
  if (task) return { folder, command: task.program === 'task' ? 'task --force test' : `${task.program} test` };
  const commands = new Set<string>();
  for (const step of steps) if (await isUsable(projectFiles, step)) commands.add(step.words.map(shellQuote).join(' '));
  return commands.size > 0 ? { folder, command: [...commands].join(' && ') } : undefined;
}

/** For a folder that no language's manifest covers: the nearest `test` task, or else what CI runs there. */
export async function taskSuiteFor(projectFiles: ProjectFiles, changed: string): Promise<Suite | undefined> {
  for (const folder of foldersAbove(changed)) {
    const suite = await projectFiles.once(`task suite ${folder}`, () => suiteIn(projectFiles, folder));
    if (suite) return suite;
  }
  return undefined;
}
