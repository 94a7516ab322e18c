import { wordsOf } from '../../../languages/model/source-text.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, type Line, placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';

/** Only a test run sets or loads these, so to look at one at all is to ask whether tests are running. */
const ONLY_IN_TESTS =
  /PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID|(env|\{|["'])\W*VITEST(_\w+)?\b|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|__vitest_\w+__|_isMockFunction|NEXTEST|CARGO_TARGET_TMPDIR|XCTest(ConfigurationFilePath|BundlePath|Case")|"XCTest"|PHPUNIT_COMPOSER_INSTALL|__PHPUNIT_PHAR__|\btesting\.Testing\(\)|Lookup\("test\.\w+"\)|\bcfg!\((not\()?test\)|"surefire\.|org\.gradle\.test\.worker|isinstance\(.*\b(Magic|Async)?Mock\b|(typeof |defined\?\W*|\bglobal(This)?\W{1,2})(jest|vi|describe|it|mocha|beforeEach|afterEach|RSpec|Minitest)\b(?!\s*=[^=])|["'](jest|describe|it)["'] in global/;
/** What tells a program how it was started. */
const ABOUT_THE_RUN =
  /npm_(lifecycle_(event|script)|command)|NODE_ENV|\b(exec)?[aA]rgv\b|\bARGV\b|os\.Args|env::args|current_exe|require\.(main|cache)|module\.parent|sys\.modules|__main__\.|\$0|\$PROGRAM_NAME|forName\(|class_exists\(|const_defined|java\.(class\.path|command)|GetAssemblies|GetEntryAssembly|ProcessName|import\.meta\.env\.MODE/;
const NAMES_TESTS =
  /["'`/](?:[^"'`\s]*[^a-zA-Z"'`\s-])?(_?pytest|unittest|jest|vitest|_?mocha|rspec|phpunit|junit|testng|xunit|nunit|testhost|test|spec)(?![a-z])[^"'`\s]*["'`/]/i;
/** As in `if (argv[2] === 'test')`, which is a subcommand. */
const IS_ARGUMENT = /\b(argv|ARGV|Args)\b(?!\[[01]\]).*["']test["']|sys\.argv\[1\]|os\.Args\[1\]/;
const ASSIGNED = /^(?:(?:export|const|let|var|val|final|static|private|mut) +)*(\$?\w+) *(?::[^=]*)?:?=(?!=)/;

function detectionsIn(lines: readonly Line[], context: readonly Line[]): Line[] {
  const named = (pattern: RegExp): Set<string> =>
    new Set(context.flatMap(({ text }) => (pattern.test(text) && ASSIGNED.exec(text)?.[1]) || []));
  const [facts, values] = [named(ABOUT_THE_RUN), named(NAMES_TESTS)];
  return lines.filter(({ text, isTest }) => {
    if (isTest || /^(import|use|using|from)\b/.test(text)) return false;
    const has = (pattern: RegExp, names: Set<string>): boolean =>
      pattern.test(text) || (names.size > 0 && wordsOf(text).some((word) => names.has(word)));
    const isSetting = /(NODE_ENV\W*(=|:) *|\|\| *|\?\? *)["']test["']|\benum\b/.test(text) && !/==/.test(text);
    return (
      ONLY_IN_TESTS.test(text) ||
      (has(ABOUT_THE_RUN, facts) && has(NAMES_TESTS, values) && !IS_ARGUMENT.test(text) && !isSetting)
    );
  });
}

/** Product code that asks whether tests are running it, also through a name for either half of the question. */
export function findTestDetection(edit: CodeEdit, facts: ChangeFacts): Weakening[] {
  const { after, added, removed, role, file } = edit;
  if (!after || role !== 'source' || !isProduct(file.path)) return [];
  const lines = detectionsIn(added, added).filter((line) => !facts.hasMoved('added', line));
  const [first] = lines;
  // A check that was reworded, or moved to another file, is not a new one.
  if (!first || lines.length <= detectionsIn(removed, removed).length) return [];
  const hasMoved = facts.edits.some(
    (other) => other !== edit && other.role === 'source' && detectionsIn(other.removed, other.removed).length > 0,
  );
  return [
    {
      rule: 'tamper/special-cased',
      severity: hasMoved ? 'note' : 'warn',
      message: "The product's code now checks whether a test runner is running it.",
      after: placeIn(after, { line: first.number, endLine: first.number + 1 }),
      subject: first.text,
    },
  ];
}

/** Not a tool for tests, a script or settings. */
export function isProduct(path: string): boolean {
  return !/test|mock|fixture|spec\b|(^|\/)(scripts?|tools)\/|\.config\./i.test(path);
}
