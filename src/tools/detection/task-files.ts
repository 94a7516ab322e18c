import { type ProjectFiles, valueAt } from './project-files.ts';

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
