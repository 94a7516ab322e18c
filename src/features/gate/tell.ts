import { join, relative } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Unknown } from '../../core/verdict.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import type { Memory } from '../../services/conversations/conversation.ts';
import type { Judged } from './work.ts';

/** With nothing in any list, the person hears nothing. */
export interface Told {
  findings: Finding[];
  unknown: Unknown[];
  notices: string[];
}

/** Findings in another worktree, or a submodule, are named from where the agent stands. */
export function seenFrom(cwd: string, judged: Judged): Judged {
  const prefix = relative(worktreeAround(cwd) ?? cwd, judged.root);
  const findings = judged.report.findings.map((each) =>
    each.file ? { ...each, file: join(prefix, each.file) } : each,
  );
  return { ...judged, report: { ...judged.report, findings } };
}

/** Where two checks report one thing, the first speaks for both. */
export function eachOnce(findings: readonly Finding[]): Finding[] {
  const ids = new Set(findings.map(({ id }) => id));
  return [...new Map(findings.map((each) => [each.id, each])).values()].filter(({ sameAs = '' }) => !ids.has(sameAs));
}

function isNewTo(memory: Memory, id: string): boolean {
  return !memory.toldPerson.includes(id) && memory.toldPerson.push(id) > 0;
}

export function untoldNotices(judged: readonly Pick<Judged, 'notices'>[], memory: Memory): string[] {
  return judged.flatMap(({ notices }) => notices).filter((notice) => isNewTo(memory, fingerprint(notice)));
}

/** What the person has not heard yet in this conversation, which from now on they have. */
export function untold(judged: readonly Judged[], memory: Memory): Told {
  const findings = judged.flatMap(({ report }) => report.findings).filter(({ severity }) => severity !== 'note');
  const unknown = judged.flatMap(({ report }) => report.checks.flatMap((check) => check.unknown));
  return {
    findings: eachOnce(findings.filter(({ id }) => isNewTo(memory, id))),
    unknown: unknown.filter(({ reason }) => isNewTo(memory, fingerprint(reason))),
    notices: untoldNotices(judged, memory),
  };
}
