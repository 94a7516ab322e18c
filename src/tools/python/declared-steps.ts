import { posix } from 'node:path';
import { readScript } from '../../platform/shell/script.ts';
import type { Step } from '../detection/project-files.ts';
import { entriesIn, type ProjectFiles, pathBetween, stringsIn, valueAt } from '../detection/project-files.ts';
import { testTasks } from '../detection/task-files.ts';
import { addToxScripts } from '../manifests/scripts.ts';
import { parseValue } from '../manifests/syntax/ini.ts';
import { textsOf, type Value, valueAt as valueIn } from '../manifests/syntax/value.ts';
import type { ToolSettings } from '../manifests/tool-settings.ts';

type Variables = Step['variables'];

const PROJECT_FOLDER = /\{(toxinidir|tox_root|root(:real)?)\}|\$\{?(PDM_PROJECT_ROOT|PWD|GITHUB_WORKSPACE)\}?/g;
/** A workflow's other variables describe its own machine and services. */
const FROM_WORKFLOWS = /^(DJANGO_SETTINGS_MODULE|DJANGO_CONFIGURATION|PYTHONPATH)$/;

/** Fills in the placeholders of tox, Hatch and PDM as they do when nothing is passed. */
function filled(text: string): string {
  return text
    .replace(PROJECT_FOLDER, '.')
    .replaceAll('{/}', '/')
    .replaceAll('{:}', ':')
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\{env:\w+:([^{}]*)\}|\{(?:pos)?args:?([^{}]*)\}/g, '$1$2');
}

function variablesIn(table: unknown): Variables {
  return Object.fromEntries(
    entriesIn(table).flatMap(([name, value]) => (typeof value === 'object' ? [] : [[name, filled(String(value))]])),
  );
}

function stepsOf(script: string, around: Variables = {}, folder = ''): Step[] {
  const { commands, variables } = readScript(filled(script), { folder: folder || '.' });
  const own = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  return commands.map(({ words, folder }) => ({ words, folder, variables: { ...around, ...own } }));
}

function parseIni(text: string): Value | undefined {
  try {
    return parseValue(filled(text));
  } catch {
    return undefined;
  }
}

function toxIniSteps(text: string): Step[] {
  const file = parseIni(text);
  if (!file) return [];
  const model: ToolSettings = { settings: [], scripts: [] };
  addToxScripts(model, file, '.');
  const script =
    model.scripts.find(({ name }) => name === 'testenv') ??
    model.scripts.find(({ name }) => /:(py|test|unit)/.test(name));
  const linesOf = (...keys: string[]): string[] =>
    ['testenv', script?.name ?? ''].flatMap((section) => keys.flatMap((key) => textsOf(valueIn(file, section, key))));
  // A line that starts with a condition is for some environments only, but Django cannot start without settings.
  const assignments = linesOf('setenv', 'set_env').flatMap((line) => {
    const [, condition, name = '', value = ''] = /^([\w!,{}-]+: +)?(\w+) *= *(.*)/.exec(line) ?? [];
    return name && (!condition || (name === 'DJANGO_SETTINGS_MODULE' && /sqlite/.test(line))) ? [[name, value]] : [];
  });
  const [folder = ''] = linesOf('changedir', 'change_dir').filter((line) => !/[{:]/.test(line));
  return (script?.commands ?? []).map(({ words }) => ({ words, folder, variables: Object.fromEntries(assignments) }));
}

function toxTomlSteps(tox: unknown): Step[] {
  const legacy = valueAt(tox, 'legacy_tox_ini');
  if (typeof legacy === 'string') return toxIniSteps(legacy);
  const base = valueAt(tox, 'env_run_base');
  return entriesIn(valueAt(base, 'commands')).flatMap(([, command]) => {
    const words = entriesIn(command).flatMap(([, word]) =>
      typeof word === 'string' ? word : stringsIn(valueAt(word, 'default')),
    );
    const quoted = words.map((word) => `'${filled(word).replaceAll("'", '')}'`).filter((word) => word !== "''");
    return stepsOf(quoted.join(' '), variablesIn(valueAt(base, 'set_env')));
  });
}

/** A script of Hatch, PDM, Poe or Pipenv: a line, a list of lines, or a table with the line and its variables. */
function scriptSteps(scripts: unknown, around: unknown): Step[] {
  const script = valueAt(scripts, 'test') ?? valueAt(scripts, 'tests');
  const command = valueAt(script, 'cmd');
  const lines = Array.isArray(command)
    ? command.join(' ')
    : (command ?? valueAt(script, 'shell') ?? valueAt(script, 'composite') ?? script);
  const variables = { ...variablesIn(around), ...variablesIn(valueAt(script, 'env')) };
  return stepsOf(stringsIn([lines].flat()).join('\n'), variables);
}

function hatchSteps(environments: unknown): Step[][] {
  const builtIn = valueAt(environments, 'hatch-test');
  const words = ['extra-args', 'default-args'].flatMap((key) => stringsIn(valueAt(builtIn, key)));
  const scripted = ['test', 'tests', 'default'].map((name) => {
    const [scripts, variables] = ['scripts', 'env-vars'].map((key) => valueAt(environments, name, key));
    const test = name === 'default' ? undefined : valueAt(scripts, 'run');
    return scriptSteps({ test, ...(scripts as object) }, variables ?? valueAt(environments, 'default', 'env-vars'));
  });
  const variables = variablesIn(valueAt(builtIn, 'env-vars'));
  const own = valueAt(builtIn, 'scripts', 'run');
  const plain = builtIn ? [{ words: ['pytest', ...words], folder: '', variables }] : [];
  return [own ? scriptSteps({ test: own }, variables) : plain, ...scripted];
}

async function stepsOfWorkflows(projectFiles: ProjectFiles, project: string): Promise<Step[]> {
  return (await projectFiles.workflowSteps())
    .map(({ words, folder, variables }) => ({
      words,
      folder: pathBetween(project, folder),
      variables: variablesIn(
        Object.fromEntries(Object.entries(variables).filter(([name]) => FROM_WORKFLOWS.test(name))),
      ),
    }))
    .filter(({ folder }) => !folder.startsWith('..'));
}

/** What each of the project's own ways to test runs, with folders seen from the project's. CI comes last. */
export async function declaredSteps(projectFiles: ProjectFiles, project: string): Promise<Step[][]> {
  const tools = valueAt(await projectFiles.data(project, 'pyproject.toml'), 'tool');
  const pdm = valueAt(tools, 'pdm', 'scripts');
  const sources = [
    toxIniSteps(await projectFiles.text(project, 'tox.ini')),
    toxIniSteps(await projectFiles.text(project, 'setup.cfg')),
    toxTomlSteps((await projectFiles.data(project, 'tox.toml')) ?? valueAt(tools, 'tox')),
    ...hatchSteps(valueAt((await projectFiles.data(project, 'hatch.toml')) ?? valueAt(tools, 'hatch'), 'envs')),
    scriptSteps(pdm, valueAt(pdm, '_', 'env')),
    scriptSteps(valueAt(tools, 'poe', 'tasks'), valueAt(tools, 'poe', 'env')),
    scriptSteps(valueAt(await projectFiles.data(project, 'Pipfile'), 'scripts'), undefined),
    ...(await testTasks(projectFiles, project)).map(({ script }) => stepsOf(script)),
    await stepsOfWorkflows(projectFiles, project),
  ];
  return sources.map((steps) =>
    steps.map((step) => ({ ...step, folder: posix.join(step.folder, '.').replace(/^\.$/, '') })),
  );
}
