import { posix } from 'node:path';
import { classify } from '../commands/classify.ts';
import { toolRunning } from '../list.ts';
import type { Suite } from '../results/test-run.ts';
import { foldersAbove, type ProjectFiles, shellQuote, valueAt } from './project-files.ts';
import { type Step, workflowSteps } from './workflow-steps.ts';

/** A task named `test`. */
interface Task {
  program: string;
  /** Its lines, without the task runner's own placeholders. */
  script: string;
}

const MAKEFILE = /^(GNUm|m|M)akefile$/;
const JUSTFILE = /^\.?justfile$/i;
const TASKFILE = /^[Tt]askfile(\.dist)?\.ya?ml$/;
/** Each parameter has a default, or may be left out. */
const JUST_RECIPE =
  /^@?test(?: +(?:\*\$?[\w-]+|[*+]?\$?[\w-]+ *= *(?:"[^"]*"|'[^']*'|[\w-]+)))* *:(?!=).*((?:\r?\n(?:[ \t].*)?)*)|^alias +test *:=/m;
/** These install, or need a daemon, before any test runs. */
const NEEDS_MORE = /^(tox|nox|hatch|docker|npm|pnpm|yarn|bun)\b/;

async function taskIn(projectFiles: ProjectFiles, folder: string, name: string): Promise<Task | undefined> {
  if (MAKEFILE.test(name)) {
    const rule = /^(?:[\w./-]+ +)*test(?: +[\w./-]+)* *:(?!:?=).*((?:\r?\n\t.*)*)/m.exec(
      await projectFiles.text(folder, name),
    );
    return rule ? { program: 'make', script: (rule[1] ?? '').replace(/\$[({]PYTHON\w*[)}]/g, 'python') } : undefined;
  }
  if (JUSTFILE.test(name)) {
    const recipe = JUST_RECIPE.exec(await projectFiles.text(folder, name));
    return recipe ? { program: 'just', script: recipe[1] ?? '' } : undefined;
  }
  const task = TASKFILE.test(name) ? valueAt(await projectFiles.data(folder, name), 'tasks', 'test') : undefined;
  if (!task) return undefined;
  const lines = [valueAt(task, 'cmds') ?? task].flat().map((line) => valueAt(line, 'cmd') ?? line);
  return { program: 'task', script: lines.filter((line) => typeof line === 'string').join('\n') };
}

/** The `test` tasks of make, just and Task in one folder. */
export async function testTasks(projectFiles: ProjectFiles, folder: string): Promise<Task[]> {
  const names = await projectFiles.list(folder);
  const ordered = [MAKEFILE, JUSTFILE, TASKFILE].flatMap((kind) => names.filter((name) => kind.test(name)));
  const tasks = await Promise.all(ordered.map((name) => taskIn(projectFiles, folder, name)));
  return tasks.flatMap((task) =>
    task ? { ...task, script: task.script.replace(/^[ \t]*[@-]*|\{\{.*?\}\}|\$\([\w-]+\)/gm, '') } : [],
  );
}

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
  const steps = tasks.length === 1 ? [] : (await workflowSteps(projectFiles)).filter((step) => step.folder === folder);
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
