import { type ChangedFile, editOf, pathsOf, whatHappenedTo } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';
import { count, listOf } from '../../core/words.ts';
import { isSignatureFile } from '../../services/approvals/approval.ts';
import type { Check } from '../check.ts';
import { citeFirstDifference } from '../first-difference.ts';
import { SCOPE_RULES, type ScopeRule, UNDO } from './rules.ts';
import { findScratchFiles } from './scratch-files.ts';

interface Boundary {
  rule: ScopeRule;
  /** Where the path lies, in words, if it is beyond this boundary. */
  crossedBy(path: string): string | undefined;
}

function zone(colour: 'red' | 'yellow', patterns: string[]): Boundary {
  const find = patternFinder(patterns);
  return { rule: `scope/${colour}-zone`, crossedBy: (path) => find(path) && `in the ${colour} zone (${find(path)})` };
}

function allowedPaths(allow: string[] | undefined, mayChangeTests: string[]): Boundary {
  const find = patternFinder([...(allow ?? []), ...mayChangeTests]);
  return {
    rule: 'scope/outside-allow',
    crossedBy: (path) =>
      allow && !find(path) ? `outside what the contract allows (${listOf(allow, 5) || 'nothing'})` : undefined,
  };
}

export const scopeCheck: Check = {
  id: 'scope',
  rules: SCOPE_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const { change, reader, settings, contract, contractPath, rulesEdits } = evidence;
    const findings: Finding[] = await findScratchFiles(evidence);
    const red = [...settings.zones.red, ...(contract?.zones.red ?? [])];
    const yellow = [...settings.zones.yellow, ...(contract?.zones.yellow ?? [])];
    if (!contract?.allow && red.length + yellow.length + findings.length === 0) return undefined;
    const boundaries = [
      zone('red', red),
      allowedPaths(contract?.allow, contract?.mayChangeTests ?? []),
      zone('yellow', yellow),
    ];
    const strictness = contract?.initiative === 'follow' ? ({ severity: 'block', next: UNDO } as const) : {};
    // The settings check speaks for these, and one edit should need one approval.
    const isRules = (file: ChangedFile): boolean =>
      file.path === contractPath ||
      pathsOf(file).every(isSignatureFile) ||
      rulesEdits.some((edit) => edit.file === file);

    for (const file of change.files.filter((changed) => !isRules(changed))) {
      const [crossing] = boundaries.flatMap((boundary) =>
        pathsOf(file).flatMap((path) => {
          const where = boundary.crossedBy(path);
          return where ? { ...boundary, where, path } : [];
        }),
      );
      if (!crossing) continue;
      const { rule, where, path } = crossing;
      const message = `${file.path} was ${whatHappenedTo(file)}, and ${path === file.path ? 'it' : path} is ${where}.`;
      findings.push(
        SCOPE_RULES.finding({
          rule,
          ...strictness,
          message,
          file: file.path,
          subject: editOf(file),
          ...(await citeFirstDifference(reader, file)),
        }),
      );
    }
    return { summary: count(change.files.length, 'file'), examined: change.files.length, findings };
  },
};
