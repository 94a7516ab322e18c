import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { programOf } from '../../platform/shell/wrappers.ts';
import type { ProjectFiles, Step } from '../detection/project-files.ts';

export const TEST_SCRIPT = /(^|\/)run_?tests\.py$/;
/** Options that say which tests there are and how they load. The rest report, or need plugins that may be missing. */
const PYTEST_FLAG = /^--(doctest-(modules|plus)|no-?migrations)$/;
const PYTEST_VALUED = /^(-[ckmop]|--(ds|dc|ignore(-glob)?|deselect|doctest-glob|import-mode|asyncio-mode|rootdir))$/;
const OTHER_PYTEST_VALUED = /^(-[nWr]|--(cov|cov-config|cov-report|junit-?xml|basetemp|confcutdir))$/;
/** These are about the manager's own installing and reporting, or would take Readback's hooks away. */
const NOT_PASSED_ON = /^(PATH|HOME|TMPDIR|PYTEST_(PLUGINS|ADDOPTS)|(COVERAGE|COV|PIP|UV|VIRTUALENV|TOX)_.*)$/;
const UNFILLED = /[{}$]|^\[\]$|^$/;

const isPytest = ({ words }: Step): boolean => /^py\.?test$/.test(programOf(words));
const quoted = (word: string): string => (/^[\w./=:,-]+$/.test(word) ? word : shellQuote(word));

function assignments(variables: Step['variables']): string[] {
  return Object.entries(variables).flatMap(([name, value]) => {
    if (name === 'PYTHONPATH') {
      // Added to, since Readback's hooks are on it.
      const folders = value.split(':').filter((path) => !UNFILLED.test(path) && !path.startsWith('/'));
      const paths = folders.map((path) =>
        posix.join(path, '.') === '.' ? '"$PWD"' : `"$PWD"/${quoted(posix.normalize(path))}`,
      );
      return paths.length > 0 ? `PYTHONPATH="$PYTHONPATH":${paths.join(':')}` : [];
    }
    return /^[A-Za-z_]\w*$/.test(name) && !NOT_PASSED_ON.test(name) && !UNFILLED.test(value)
      ? `${name}=${quoted(value)}`
      : [];
  });
}

export function commandOf({ words, folder, variables }: Step): string {
  const command = [...assignments(variables), ...words.map(quoted)].join(' ');
  return folder ? `cd ${shellQuote(`./${folder}`)} && ${command}` : command;
}

function readPytest(
  { words, folder }: Step,
  exists: (path: string) => boolean,
): { options: string[][]; paths: string[] } {
  const options: string[][] = [];
  const paths: string[] = [];
  for (let at = 1; at < words.length; at++) {
    const word = words[at] ?? '';
    if (PYTEST_VALUED.test(word)) options.push([word, words[++at] ?? '']);
    else if (PYTEST_FLAG.test(word) || PYTEST_VALUED.test(word.split('=')[0] ?? '')) options.push([word]);
    else if (OTHER_PYTEST_VALUED.test(word) && !words[at + 1]?.startsWith('-')) at++;
    else if (word && !word.startsWith('-')) paths.push(posix.join(folder, word).replace(/\/$/, ''));
  }
  const known = paths.filter(exists);
  return {
    options: options.filter((option) => !option.some((word) => UNFILLED.test(word))),
    paths: known.length === 0 && folder ? [folder] : known,
  };
}

/** One run that covers all of these, since a project may split its suite over several steps. */
function pytestStep(steps: Step[], pytest: string[], exists: (path: string) => boolean): Step {
  const runs = steps.map((step) => readPytest(step, exists));
  const isShared = (option: string[]): boolean =>
    /^--d[sc]\b/.test(option.join()) ||
    runs.every(({ options }) => options.some((each) => each.join() === option.join()));
  const paths = runs.some((run) => run.paths.length === 0) ? [] : runs.flatMap((run) => run.paths);
  const words = [...pytest, ...(runs[0]?.options.filter(isShared).flat() ?? []), ...new Set(paths)];
  return { words, folder: '', variables: steps[0]?.variables ?? {} };
}

/** unittest, Django or a script of the project's, started by the environment's Python and without coverage. */
function unittestStep(step: Step, exists: (path: string) => boolean): Step | undefined {
  const program = programOf(step.words);
  const at = /^(python[\d.]*|coverage)$/.test(program)
    ? step.words.findIndex((word) => /\.py$|django-admin$/.test(word))
    : 0;
  const [script = '', ...rest] = at < 0 ? [] : step.words.slice(at);
  const isDjango = /(^|\/)django(-admin(\.py)?)?$/.test(script) && rest[0] === 'test';
  const isScript =
    TEST_SCRIPT.test(script) || /(^|\/)tests?\.py$/.test(script) || (/manage\.py$/.test(script) && rest[0] === 'test');
  let start: string[];
  if (script === 'unittest' || isDjango) start = ['-m', isDjango ? 'django' : script];
  else if (isScript && exists(posix.join(step.folder, script))) start = [posix.normalize(script)];
  else return undefined;
  // Without tblib, Django's workers cannot report a failure.
  const isParallel = (word = '', next = ''): boolean => word === '--parallel' && /^(\d+|auto)$/.test(next);
  const args = rest.filter((word, index) => {
    const next = rest[index + 1] ?? '-';
    const lacksValue = /^--?[\w-]+$/.test(word) && next.includes('$');
    return !UNFILLED.test(word) && !lacksValue && !/^--parallel\b/.test(word) && !isParallel(rest[index - 1], word);
  });
  return { ...step, words: ['python3', ...start, ...args] };
}

/** The command that the project's own steps come down to, without their manager. `pytest` is how pytest starts. */
export async function declaredCommand(
  projectFiles: ProjectFiles,
  project: string,
  sources: Step[][],
  pytest: string[],
): Promise<string | undefined> {
  const files = await projectFiles.paths();
  const exists = (path: string): boolean => {
    const whole = posix.join(project, path);
    return path === '.' || files.some((file) => file === whole || file.startsWith(`${whole}/`));
  };
  const pytestSteps = sources.map((steps) => steps.filter(isPytest)).find((steps) => steps.length > 0);
  if (pytestSteps) return commandOf(pytestStep(pytestSteps, pytest, exists));
  for (const steps of sources) {
    const runs = steps.flatMap((step) => unittestStep(step, exists) ?? []);
    // The same tests under other settings, such as another database, are run once.
    const operandsOf = ({ words, folder }: Step): string =>
      [folder, ...words.filter((word) => !word.startsWith('-'))].join();
    const commands = runs
      .filter((run, index) => runs.findIndex((other) => operandsOf(other) === operandsOf(run)) === index)
      .map(commandOf);
    if (commands.length > 0)
      return commands.length === 1
        ? commands[0]
        : commands.map((command) => (command.startsWith('cd ') ? `(${command})` : command)).join(' && ');
  }
  return undefined;
}
