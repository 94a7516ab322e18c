import type { Finding } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';

/** From lowest to highest. */
export const LEVELS = ['off', 'note', 'warn', 'block'] as const;
export const EVERYWHERE = '**';
export const UNNOTICED_RULE = 'probe/unnoticed';
export const WEAKENED_RULE = 'probe/test-weakened';
/** Keys of the settings, which are read below the checks. The tamper table compiles only if it has exactly these. */
const TAMPER_KEYS = [
  ...(['test-skipped', 'test-removed', 'assertion-weakened', 'expectation-rewritten', 'special-cased'] as const),
  ...(['config-narrowed', 'failure-ignored', 'threshold-lowered', 'suppression-added'] as const),
  ...(['harness-subverted', 'stub'] as const),
].map((name) => `tamper/${name}` as const);
export type TamperKey = (typeof TAMPER_KEYS)[number];
export const ADJUSTABLE_RULES: readonly string[] = [...TAMPER_KEYS, UNNOTICED_RULE, WEAKENED_RULE];

export interface PathLevel {
  pattern: string;
  level: (typeof LEVELS)[number];
}

/** By rule, in the order written: the last matching pattern wins. */
export type RuleLevels = Record<string, PathLevel[]>;

export function applyLevels(findings: readonly Finding[], rules: RuleLevels): Finding[] {
  const finders = new Map<string, ReturnType<typeof patternFinder>>();
  const covers = (pattern: string, file: string | undefined): boolean => {
    if (pattern === EVERYWHERE) return true;
    const finder = finders.get(pattern) ?? patternFinder([pattern]);
    finders.set(pattern, finder);
    return file !== undefined && finder(file) !== undefined;
  };
  return findings.flatMap((finding): Finding | [] => {
    const level = rules[finding.rule]?.findLast(({ pattern }) => covers(pattern, finding.file))?.level;
    if (level === 'off') return [];
    // A note is the rule's own word that the case is routine, and raising it would only make false alarms.
    if (level === undefined || finding.severity === 'note') return finding;
    return { ...finding, severity: level, next: level === 'note' ? undefined : finding.next };
  });
}
