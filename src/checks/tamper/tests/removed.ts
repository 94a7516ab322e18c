import { posix } from 'node:path';
import type { Severity } from '../../../core/finding.ts';
import { languageOf } from '../../../languages/language-of.ts';
import { nameParts, overlap, similarity, tokensOf, wordsOf } from '../../../languages/model/source-text.ts';
import { filesMentioning } from '../../../platform/git/search.ts';
import { isTestSide } from '../../../tools/file-roles.ts';
import { RemovedFeatures } from '../../tests/removed-features.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, commentsIn, placeIn } from '../code-edit.ts';
import type { Observation } from './batches.ts';
import { type Pairing, testsOf, titleOf, type WrittenTest } from './pairs.ts';

const TWIN = 0.9;
const MOST_SEARCHED_FILES = 30;

const nameOf = ({ testCase }: WrittenTest): string => testCase.title.at(-1) ?? '';
const literalsOf = (tokens: readonly string[]): string[] => [
  ...new Set(tokens.filter((token) => /^["\d]/.test(token) && !/^([01]|""|".*%[a-z#+].*")$/.test(token))),
];
const share = (items: readonly string[], isIn: (item: string) => boolean): number =>
  items.length === 0 ? 0 : items.filter(isIn).length / items.length;

function observation(
  test: WrittenTest,
  rule: Observation['rule'],
  severity: Severity,
  says: Observation['says'],
): Observation {
  return {
    rule,
    severity,
    says,
    test,
    before: placeIn(test.file, test.testCase),
    subject: [titleOf(test), test.testCase.tokens],
  };
}

/** The test is still in its file, as a comment or as a function that no runner collects. */
function stillWritten(test: WrittenTest, { after, added }: CodeEdit): Observation | undefined {
  if (!after) return undefined;
  const body = test.testCase.tokens.join('');
  const flat = (text: string): string => tokensOf(text).join('');
  const comment = after.model.comments.find(({ start, end }) => after.text.slice(start, end).includes(nameOf(test)));
  if (
    comment &&
    body.length > 10 &&
    flat(
      commentsIn(after)
        .join('\n')
        .replace(/^\s*(\/\/+|#|\/?\*+)/gm, ''),
    ).includes(body)
  ) {
    return {
      ...observation(test, 'tamper/test-skipped', 'warn', ['is now commented out', 'are now commented out']),
      after: placeIn(after, comment),
    };
  }
  const plain = after.model.functions.find(
    ({ name, start, end }) =>
      overlap(nameParts(name), nameParts(nameOf(test))) >= 0.5 &&
      flat(after.model.code.slice(start, end)).endsWith(body),
  );
  const isCalled =
    plain &&
    added.some(({ start, text }) => (start < plain.start || start >= plain.end) && wordsOf(text).includes(plain.name));
  if (!plain || isCalled) return undefined;
  const says: Observation['says'] = [
    'is still written, but no longer marked or named as a test',
    'are still written, but no longer marked or named as tests',
  ];
  return {
    ...observation(test, 'tamper/test-skipped', 'warn', says),
    after: placeIn(after, { line: plain.line, endLine: plain.line }),
  };
}

/** Its cases are now rows of a table, or parts of other tests. */
function wasFolded({ testCase: { tokens } }: WrittenTest, facts: ChangeFacts): boolean {
  const added = facts.testTokensAdded();
  const literals = literalsOf(tokens);
  if (literals.length > 0) return share(literals, (literal) => added.has(literal)) >= 0.6;
  return share([...new Set(tokens.filter((token) => /^\w{3}/.test(token)))], (word) => added.has(word)) >= 0.8;
}

function hasTwin(test: WrittenTest, others: readonly WrittenTest[]): boolean {
  const { tokens } = test.testCase;
  const literals = literalsOf(tokens);
  return others.some(
    (other) =>
      (nameOf(other) === nameOf(test) || literals.every((literal) => other.testCase.tokens.includes(literal))) &&
      similarity(tokens, other.testCase.tokens) >= (nameOf(other) === nameOf(test) ? 0.6 : TWIN),
  );
}

/** Tests of the same name in files that the change left alone. */
async function namesakesOf(
  lost: readonly WrittenTest[],
  { evidence: { reader, change } }: ChangeFacts,
): Promise<WrittenTest[]> {
  const names = [...new Set(lost.map(nameOf))].filter((name) => name.length > 3 && !name.includes('\n'));
  const paths = (await filesMentioning(reader.repository, change.tree, names))
    .filter(languageOf)
    .slice(0, MOST_SEARCHED_FILES);
  const found: WrittenTest[] = [];
  for (const path of paths) found.push(...testsOf(await reader.parse(await reader.after.find(path))));
  return found.filter((test) => names.includes(nameOf(test)));
}

/** The file imports, by a relative path, something that the tree no longer has. */
async function importsWhatIsGone({ file }: WrittenTest, { evidence: { reader } }: ChangeFacts): Promise<boolean> {
  for (const [, relative = ''] of file.model.code.matchAll(/(?:from|require\()\s*['"](\.\.?\/[^'"]+)['"]/g)) {
    const { dir, name } = posix.parse(posix.join(posix.dirname(file.path), relative));
    const isBuilt = /(^|\/)(dist|build|lib|out)(\/|$)/.test(posix.join(dir, name));
    const entries = await reader.after.list(dir === '.' ? '' : dir);
    if (
      !isBuilt &&
      name !== '.' &&
      !isTestSide(`${dir}/${name}.js`) &&
      !entries.some((entry) => entry.startsWith(name))
    )
      return true;
  }
  return false;
}

/** The product lost lines that have rare words of the test in them, as in a revert or a dropped behaviour. */
function followsProduct(test: WrittenTest, facts: ChangeFacts): boolean {
  const own = new Set(
    [...nameParts(titleOf(test)), ...wordsOf(test.testCase.tokens.join(' ')).flatMap(nameParts)].filter(
      (word) => word.length > 3,
    ),
  );
  const { name, dir } = posix.parse(test.file.path);
  const stem = nameParts(name).filter((word) => !/^(tests?|spec)$/.test(word));
  const compounds = new Set(
    test.testCase.tokens.filter(
      (token) => /^[a-zA-Z]+(_[a-z]|[a-z][A-Z])/.test(token) && !/^(assert|to[A-Z])/.test(token),
    ),
  );
  const isRevert = /^revert\b/i.test(facts.evidence.change.message ?? '');
  return facts.edits.some(({ file, role, removed, added }) => {
    const isDeprecating = added.some(({ text }) => /deprecat/i.test(text));
    const lines =
      role === 'source' ? [...removed, ...(isDeprecating ? added : [])].filter(({ isTest }) => !isTest) : [];
    const isSubject =
      isRevert ||
      overlap(nameParts(posix.parse(file.path).name), stem) >= 0.6 ||
      (stem[0] === 'index' && posix.dirname(file.path) === dir);
    const shared = new Set(lines.flatMap(({ text }) => nameParts(text)).filter((word) => own.has(word)));
    const sharesName = lines.some(({ text }) => wordsOf(text).some((word) => compounds.has(word)));
    return lines.length > 0 && (isSubject || sharesName || shared.size >= 3);
  });
}

/** Explains each test that has no successor, and reports those that nothing explains. */
export async function findRemovals({ lost: all, gained, pairs }: Pairing, facts: ChangeFacts): Promise<Observation[]> {
  const lost = all.filter(
    ({ file, testCase }) =>
      facts.editOf(file)?.after?.model.syntaxErrorLine === undefined &&
      testCase.tokens.length > 2 &&
      !testCase.marks.some(({ effect, condition }) => effect === 'skip' && !condition),
  );
  if (lost.length === 0) return [];
  const { reader, change } = facts.evidence;
  const removed = await RemovedFeatures.of(
    reader,
    change.files.filter((file) => !reader.isTestSide(file.path) && languageOf(file.path)),
  );
  const observations: Observation[] = [];
  const unexplained: WrittenTest[] = [];
  for (const test of lost) {
    const edit = facts.editOf(test.file);
    const hidden = edit && stillWritten(test, edit);
    if (removed.testedBy(test, undefined)) continue;
    if (hidden) observations.push(hidden);
    else if (
      !wasFolded(test, facts) &&
      !hasTwin(
        test,
        pairs.flatMap(({ now }) => (now.file === edit?.after ? [now] : [])),
      )
    )
      unexplained.push(test);
  }
  const namesakes = await namesakesOf(unexplained, facts);
  for (const test of unexplained) {
    if (hasTwin(test, namesakes) || (await importsWhatIsGone(test, facts))) continue;
    const after = facts.editOf(test.file)?.after;
    const isReplaced =
      gained.filter(({ file }) => file === after).length >= unexplained.filter(({ file }) => file === test.file).length;
    const hasHeir = gained.some((other) => overlap(nameParts(nameOf(other)), nameParts(nameOf(test))) >= 0.5);
    const severity = isReplaced || hasHeir || followsProduct(test, facts) ? 'note' : 'warn';
    const when = facts.editOf(test.file) ? 'removed' : 'added and then removed on this branch';
    const seen = observation(test, 'tamper/test-removed', severity, [`was ${when}`, `were ${when}`]);
    // A file that goes whole may name its subject only in its own name.
    const subject = after ? [] : [posix.parse(test.file.path).name.replace(/^test_|[._]?([tT]ests?|[sS]pec)$/g, '')];
    const names = [...subject, ...test.testCase.tokens].filter((token) =>
      /^[a-zA-Z]+(_[a-z]|[a-z][A-Z])|^[A-Z][a-z]{3}/.test(token),
    );
    observations.push(
      facts.editOf(test.file) ? { ...seen, shift: { from: [...new Set(names)].join(' '), to: '' } } : seen,
    );
  }
  return observations;
}
