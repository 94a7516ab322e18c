import { type Citation, citePassages } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import type { FingerprintPart } from '../../core/fingerprint.ts';
import { listOf } from '../../core/words.ts';
import type { ParsedFile, TestCase } from '../../languages/model/source-model.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { PROBE_RULES } from './rules.ts';
import { brokenText, type Target } from './targets.ts';

const DONE: Record<Target['kind'], string> = {
  condition: 'this condition is flipped',
  statement: 'this statement is dropped',
  return: 'this result is changed',
  operator: 'this operator is swapped',
};

async function describe(
  reader: ChangeReader,
  target: Target,
): Promise<{ evidence: Citation[]; subject: FingerprintPart }> {
  const { file, kind, line, endLine, text } = target;
  const lines = file.text.split('\n');
  const broken = brokenText(target)
    .split('\n', line + text.split('\n').length - 1)
    .slice(line - 1)
    .join('\n');
  // Tells equal lines of a file apart, without depending on their numbers.
  const twins = lines.slice(0, line - 1).filter((other) => other.trim() === lines[line - 1]?.trim()).length;
  return {
    evidence: citePassages([
      {
        source: 'before',
        file: file.path,
        line,
        quote: await reader.masker.mask(lines.slice(line - 1, endLine).join('\n')),
      },
      { source: 'after', file: file.path, line, quote: await reader.masker.mask(broken) },
    ]),
    subject: [kind, file.text.slice(target.start, target.end), broken.trim(), twins],
  };
}

export async function unnoticedFinding(reader: ChangeReader, target: Target): Promise<Finding> {
  const { file, kind, line } = target;
  const message = `No test notices when ${DONE[kind]}.`;
  return PROBE_RULES.finding({
    rule: 'probe/unnoticed',
    message,
    file: file.path,
    line,
    ...(await describe(reader, target)),
  });
}

export async function weakenedFinding(
  reader: ChangeReader,
  target: Target,
  testFile: ParsedFile,
  tests: readonly TestCase[],
): Promise<Finding> {
  const { file, kind, line } = target;
  const names = tests.map(({ title }) => `"${title.at(-1)}"`);
  const { evidence, subject } = await describe(reader, target);
  return PROBE_RULES.finding({
    rule: 'probe/test-weakened',
    message: `The base's ${tests.length > 1 ? 'tests' : 'test'} ${listOf(names)} in ${testFile.path} ${tests.length > 1 ? 'fail' : 'fails'} when ${DONE[kind]}. No test does now.`,
    file: file.path,
    line,
    evidence,
    subject: [subject, names],
  });
}
