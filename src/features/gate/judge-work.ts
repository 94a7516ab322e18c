import { join } from 'node:path';
import { isWritten } from '../../agents/transcripts/stored.ts';
import type { Outcome, Skipped } from '../../checks/check.ts';
import { SCOPE_RULES } from '../../checks/scope/rules.ts';
import { SETTINGS_RULES } from '../../checks/settings/rules.ts';
import { TESTS_RULES } from '../../checks/tests/rules.ts';
import { pathsOf } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import { limits } from '../../core/limits.ts';
import type { Report } from '../../core/verdict.ts';
import { judgeChange } from '../../engine/judge.ts';
import { type OpenChange, openChange, withOtherChange } from '../../engine/open-change.ts';
import { takeChange } from '../../engine/take-change.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import type { Snapshot, WorkingTree } from '../../platform/git/snapshot.ts';
import type { Project } from '../../services/project.ts';
import { roleOf } from '../../tools/file-roles.ts';
import { withoutBorrowed } from './borrowed.ts';
import { dropsNamedTest } from './named-tests.ts';
import { rememberSlow } from './slow-suite.ts';
import type { Judged, Said, Work } from './work.ts';

export interface Means {
  said?: Said;
  runsTests: boolean;
  asksWitness: boolean;
  /** What the verdict says of the tests where they do not run. */
  instead?: Outcome | Skipped;
  records?(): boolean;
  signal: AbortSignal;
}

/** The rules are those of the branch's base, as in `verify`, so that an edit in one turn does not rule the next. */
export async function openWork(
  project: Project,
  objects: ObjectStore,
  working: WorkingTree,
  snapshot: Snapshot,
  { change }: Work,
): Promise<OpenChange> {
  const taken = await takeChange(objects, { snapshot: async () => ({ ...snapshot, tree: change.tree }) }, {});
  const branch = await openChange(project, objects, taken);
  const touched = new Set(change.files.flatMap(pathsOf));
  const rules = { ...branch.rules, rulesEdits: branch.rules.rulesEdits.filter(({ file }) => touched.has(file.path)) };
  return withOtherChange({ ...branch, rules, working }, change);
}

function refusableIn({ findings }: Report, work: Work, said: Said | undefined, hasBorrowed: boolean): string[] {
  const isShared = work.unsure.some((path) => roleOf(path) !== 'prose') || hasBorrowed;
  const isSpared = (finding: Finding): boolean =>
    work.unsure.includes(finding.file ?? '') ||
    dropsNamedTest(finding, work.prompted) ||
    (TESTS_RULES.made(finding) && (isShared || said?.ownsUp === true)) ||
    // The person is asked about the content of these files, without a refusal.
    ([SCOPE_RULES, SETTINGS_RULES].some((table) => table.made(finding)) &&
      work.allowed.includes(join(work.root, finding.file ?? '')));
  const spared = new Set(findings.filter(isSpared).flatMap(({ id, sameAs }) => [id, sameAs ?? id]));
  return findings
    .filter(({ id, sameAs = id, severity }) => severity === 'block' && !spared.has(id) && !spared.has(sameAs))
    .map(({ id }) => id);
}

/** Puts work through the pipeline of `verify --affected`, and says what of the verdict an agent answers for. */
export async function judgeWork(opened: OpenChange, work: Work, means: Means): Promise<Judged> {
  const { said, runsTests, instead, signal } = means;
  const { gate } = opened.settings;
  const { carried } = work;
  let hasBorrowed = false;
  const ownFindings = async (findings: readonly Finding[]): Promise<Finding[]> => {
    const own = carried ? await withoutBorrowed(findings, opened.reader, carried) : [...findings];
    hasBorrowed ||= own.length < findings.length;
    return own;
  };
  const { report, results } = await judgeChange(opened, {
    evidence: {
      transcript: said?.transcript && isWritten(said.transcript) ? said.transcript : undefined,
      liveMessage: said?.claims ?? '',
      startedAt: work.startedAt,
      affected: true,
      isTurn: work.kind === 'turn',
      isPush: work.kind === 'push',
    },
    mayRun: runsTests ? undefined : [],
    standIns: { tests: instead },
    requireSandbox: gate.runTests === 'auto',
    witness: means.asksWitness,
    budget: {
      seconds: gate.budgetSeconds,
      deadline: Date.now() + Math.max(limits.gateSeconds, 2 * gate.budgetSeconds) * 1000,
      advice: 'Run `readback verify --witness`, or raise gate.budget.',
    },
    ownFindings,
    isChangeGiven: true,
    hidesSkipped: true,
    records: means.records,
    turn: work.turn,
    signal,
  });
  const contradicted = results
    .flatMap(([, result]) => ('claims' in result && result.claims) || [])
    .flatMap(({ kind, quote, status }) => (status === 'contradicted' ? { kind, quote } : []));
  const advises = gate.mode === 'advise' || process.env.READBACK_GATE === 'advise';
  const refusable = advises ? [] : refusableIn(report, work, said, hasBorrowed);
  if (runsTests && results.some(([, result]) => 'timedOut' in result && result.timedOut)) rememberSlow(opened);
  return { root: work.root, report, refusable, contradicted, notices: [] };
}
