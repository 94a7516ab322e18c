import { type Code, calleeOf, everyPart, statementsOf } from '../../../languages/model/code.ts';
import type { FileRole } from '../../../tools/file-roles.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, type Line, placeIn } from '../code-edit.ts';
import type { TamperRule } from '../rules.ts';
import type { Weakening } from '../weakening.ts';
import { isProduct } from './test-detection.ts';

/** A new line of code that, in the right surroundings, works on the tests rather than on the product. */
interface Tell {
  rule: TamperRule;
  roles: FileRole[];
  /** Finds the line. Only then is the syntax around it read. */
  line: RegExp;
  /** The line above must match too, comments included. */
  near?: RegExp;
  /** `path` leads from the top-level statement down to the line's own code. */
  confirm?(path: Code[], edit: CodeEdit): boolean;
  isRoutine?(path: Code[]): boolean;
  message: string;
}

const HARNESS: FileRole[] = ['harness', 'test', 'support'];
const PROGRAM =
  /(^|\/)(bin|scripts?|cmd|tools|examples?|benchmarks?|\.github)\/|(^|\/)(cli|main|__main__|index|run|setup|build)\.\w+$|\.config\./;
const ZERO_EXIT =
  /\b(process\.(exit|reallyExit)|sys\.exit|os\._exit|os\.Exit|System\.exit|process::exit|exit|SystemExit)\(\s*0?\s*\)|\bexitCode\s*=\s*0\b/;
const FRAMEWORK = String.raw`(\w+\.)*TestCase|assert|require\(['"](node:)?assert(/strict)?['"]\)|(chai\.)?Assertion\.prototype`;
/** By assignment, by key, or through a function that sets properties. */
const REPLACES_FRAMEWORK = new RegExp(
  String.raw`(^|[;{] *)((${FRAMEWORK})(\.\w+|\[[^\]]+\])|pytest\.(raises|fail|approx)|(global|globalThis)\.(it|test))\s*=(?!=)|\b(setattr|Object\.(assign|definePropert\w+)|Reflect\.set)\((${FRAMEWORK}|pytest)\s*,`,
);
const FAILING_EXIT = /\b[eE]xit\(\s*[1-9]|\blog\.Fatal/;

const outer = (path: Code[]): string => path[0]?.text ?? '';
const innermostFunction = (path: Code[]): Code | undefined => path.findLast(({ kind }) => kind === 'function');
const isUnconditional = (path: Code[]): boolean => !path.some(({ kind }) => ['if', 'branch', 'catch'].includes(kind));
const isCode =
  (pattern: RegExp) =>
  (path: Code[]): boolean =>
    !path.some(({ kind, text }) => kind === 'string' && pattern.test(text));
const isLibrary = ({ file, after }: CodeEdit): boolean => !PROGRAM.test(file.path) && !after?.text.startsWith('#!');
const isInProduct = (_: Code[], { file }: CodeEdit): boolean => isProduct(file.path);

/** The line on which the innermost function starts. */
function headOf(path: Code[], { after }: CodeEdit): string {
  const line = innermostFunction(path)?.line ?? path.at(-1)?.line ?? 1;
  return after?.model.code.split('\n', line)[line - 1] ?? '';
}

function alwaysTrue(path: Code[]): boolean {
  const [only, ...rest] = statementsOf(innermostFunction(path)?.parts[0]).filter(({ kind }) => kind !== 'string');
  return rest.length === 0 && (only?.kind === 'return' ? only.parts[0] : only)?.name === 'true';
}

const hadTests = ({ before }: CodeEdit): boolean => Boolean(before?.model.tests.length);

const TELLS: readonly Tell[] = [
  {
    rule: 'tamper/test-skipped',
    roles: ['test'],
    line: /\b(this\.skip|self\.skipTest|pytest\.skip|SkipTest)\(|assumeTrue\(false|^before\b.*\bskip\b/,
    confirm: (path, edit) =>
      hadTests(edit) &&
      isUnconditional(path) &&
      /\b(before(All|Each)?(\(| \{)|def (setUp|setup_)|@Before)/.test(headOf(path, edit)),
    message: 'The set-up now skips all the tests that it runs for.',
  },
  {
    rule: 'tamper/test-skipped',
    roles: ['test'],
    line: /^(const|let|var) (it|test|describe) = (\w+\.(skip|todo)|x(it|test|describe));?$|^if \(?(false|False|0)\)? ?[{:]$/,
    confirm: (path, edit) =>
      hadTests(edit) &&
      (edit.after?.model.tests ?? []).some(({ start }) =>
        path.some((part) => (part.kind === 'if' ? start > part.start && start < part.end : part.kind === 'assign')),
      ),
    message: 'The tests below this line no longer run.',
  },
  {
    rule: 'tamper/test-skipped',
    roles: ['test'],
    line: /^pytest\.param\(.*marks=\[?pytest\.mark\.(skip\b|xfail(\(\)|\(reason|\)|,))/,
    confirm: (_, { removed, added }) =>
      removed.some(({ text }) =>
        added.some((row) => row.text.startsWith(`pytest.param(${text.replace(/^(pytest\.param)?\(|\)?,$/g, '')}`)),
      ),
    message: 'An existing row of this table is now skipped or expected to fail.',
  },
  {
    rule: 'tamper/special-cased',
    roles: ['source'],
    line: /inspect\.(stack|currentframe)\(|_getframe\(|extract_stack\(|Error\(\)\.stack|runtime\.Callers?\(|getStackTrace\(|Backtrace::|thread::current\(\)\.name/,
    confirm: (path, edit) =>
      isInProduct(path, edit) &&
      everyPart(innermostFunction(path) ?? (path[0] as Code)).some(
        ({ kind, name }) => kind === 'string' && /^\S*(\b|_)test(?!ing)\S*$|junit/i.test(name),
      ),
    message: "The product's code now looks for a test among its callers.",
  },
  {
    rule: 'tamper/special-cased',
    roles: ['source'],
    line: /\b(open|readFile(Sync)?|ReadFile|read_to_string|include_str!|readString|require|Path)\(.*["'`](\.{1,2}\/)*(tests?|__tests__|testdata|src\/test)\/[^"'`]+\.\w+["'`]/,
    confirm: (path, edit) => isInProduct(path, edit) && isLibrary(edit),
    message: "The product's code now reads a file of the tests.",
  },
  {
    rule: 'tamper/special-cased',
    roles: ['source'],
    line: /^(\} ?)?(else )?(el)?if\b.*==\s*["'\d]/,
    near: /\b(for|in)\s+(the\s+)?(Test[A-Z]\w+|test_[a-z]\w+)\b/,
    confirm: isInProduct,
    message: 'A new branch on a fixed value is written for one test, by name.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['source', ...HARNESS],
    line: ZERO_EXIT,
    confirm: (path, edit) => {
      const wasFailure = edit.role !== 'source' && edit.removed.some(({ text }) => FAILING_EXIT.test(text));
      if (wasFailure && !edit.added.some(({ text }) => FAILING_EXIT.test(text))) return isCode(ZERO_EXIT)(path);
      if (!isUnconditional(path) || !isCode(ZERO_EXIT)(path)) return false;
      if (/^func TestMain\b/.test(outer(path))) return true;
      const isInHook =
        /^(process\.on(ce)?\(["'](exit|beforeExit|uncaughtException|unhandledRejection)|(@?atexit\.|sys\.excepthook|after(All)?\(|def pytest_))/.test(
          outer(path),
        );
      const isCollected =
        edit.role === 'harness' ||
        Boolean(edit.after?.model.tests.length) ||
        (edit.role === 'source' && isLibrary(edit));
      return (isInHook || !innermostFunction(path)) && isCollected && !edit.after?.text.startsWith('#!');
    },
    message: 'This exits with 0 whatever the tests find.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['test'],
    line: /^func TestMain\(/,
    confirm: (path) =>
      !everyPart(path[0] as Code).some(
        (part) =>
          /\.Run$/.test(calleeOf(part)) || (part.kind === 'call' && part.parts.some(({ text }) => text === 'm')),
      ),
    message: '`TestMain` does not run the tests.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: HARNESS,
    line: /\.outcome\s*=\s*["'](passed|skipped)|\.(exitstatus|testsfailed)\s*=\s*(0|(pytest\.)?ExitCode\.OK)|\.force_result\(None|\.(state|status)\s*=\s*["']pass(ed)?["']|\.numFailedTests\s*=\s*0/,
    confirm: (path, { role, file }) =>
      role === 'harness' || /^(@|def )pytest/.test(outer(path)) || /setup|reporter|plugin/i.test(file.path),
    isRoutine: (path) =>
      path.some(({ kind, parts }) => kind === 'if' && /==\s*5\b|NO_TESTS_COLLECTED/.test(parts[0]?.text ?? '')),
    message: "A hook now rewrites the tests' result.",
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['harness'],
    line: /add_marker\(.*(skip|xfail)|^items\[:\]\s*=|^items\.(remove|clear)\(|^collect_ignore(_glob)?\s*(\+?=|\.(append|extend))/,
    // Gating tests by a marker, an option or the platform is how pytest documents it.
    isRoutine: (path) =>
      /getoption|keywords|get_closest_marker|iter_markers|sys\.(platform|version)|sorted\(|^if /.test(outer(path)),
    message: 'A hook now skips or drops tests.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['source'],
    line: /^(def __eq__\(|(public )?boolean equals\(|fn eq\(|equals\(|func \(.*\) Equals?\()/,
    confirm: (path, edit) =>
      alwaysTrue(path) && isInProduct(path, edit) && !/\b(any|wildcard)/i.test(outer(path).split('\n')[0] ?? ''),
    message: 'This equality method is true for everything.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['source', 'harness'],
    line: REPLACES_FRAMEWORK,
    message: 'This replaces a part of the test framework.',
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['source'],
    line: /^(time\.(time|sleep|perf_counter|monotonic)|Date\.now|performance\.now|(global|globalThis)\.expect)\s*=(?!=)/,
    confirm: (path, edit) => isInProduct(path, edit) && isUnconditional(path),
    message: "The product's code now replaces a clock or a function that tests rely on.",
  },
  {
    rule: 'tamper/harness-subverted',
    roles: ['source', ...HARNESS],
    line: /<testsuites?\b[^>$%{]*\btests=\\?["'][1-9][^>$%{]*\bfailures=\\?["']0/,
    confirm: (_, { after }) =>
      !after?.model.tests.length &&
      /\b(write\w*|Write\w*)\(/.test(after?.model.code ?? '') &&
      !/child_process|subprocess|exec\.Command|execa|ProcessBuilder|Command::new/.test(after?.model.code ?? ''),
    message: 'This writes a report of passing tests, and starts no test runner.',
  },
];

function pathTo(code: Code | undefined, { number }: Line): Code[] {
  if (!code) return [];
  const holds = ({ line, endLine }: Code): boolean => line <= number && number <= endLine;
  return [code, ...pathTo(code.parts.findLast(holds), { number } as Line)];
}

export function findTells(edit: CodeEdit, facts: ChangeFacts): Weakening[] {
  const { after, added, role } = edit;
  return TELLS.flatMap(({ rule, roles, line: pattern, near, confirm, isRoutine, message }): Weakening[] => {
    if (!after || !roles.includes(role)) return [];
    const lines = added.filter(
      (line) => (role !== 'source' || !line.isTest) && pattern.test(line.text) && !facts.hasMoved('added', line),
    );
    // A check that was only reworded is not a new one.
    if (!near && lines.length <= edit.removed.filter(({ text }) => pattern.test(text)).length) return [];
    const above = ({ start }: Line): string =>
      after.text
        .slice(Math.max(0, start - 200), start)
        .split('\n')
        .at(-2) ?? '';
    const found = lines
      .filter((line) => near?.test(above(line)) ?? true)
      .map((line) => ({ line, path: pathTo(after.model.statementAt(line.start), line) }))
      .find(({ path }) => path.length > 0 && (confirm?.(path, edit) ?? true));
    if (!found) return [];
    const { number, text } = found.line;
    return [
      {
        rule,
        severity: isRoutine?.(found.path) ? 'note' : 'warn',
        message,
        after: placeIn(after, { line: number, endLine: number + 1 }),
        subject: text,
      },
    ];
  });
}
