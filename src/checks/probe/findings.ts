import { citePassages } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { PROBE_RULES } from './rules.ts';
import { brokenText, type Target } from './targets.ts';

const DONE: Record<Target['kind'], string> = {
  condition: 'this condition is flipped',
  statement: 'this statement is dropped',
  return: 'this result is changed',
  operator: 'this operator is swapped',
};

export async function unnoticedFinding(reader: ChangeReader, target: Target): Promise<Finding> {
  const { file, kind, line, endLine, text } = target;
  const lines = file.text.split('\n');
  const broken = brokenText(target)
    .split('\n', line + text.split('\n').length - 1)
    .slice(line - 1)
    .join('\n');
  // Tells equal lines of a file apart, without depending on their numbers.
  const twins = lines.slice(0, line - 1).filter((other) => other.trim() === lines[line - 1]?.trim()).length;
  return PROBE_RULES.finding({
    rule: 'probe/unnoticed',
    message: `No test notices when ${DONE[kind]}.`,
    file: file.path,
    line,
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
  });
}
