import { join } from 'node:path';
import type { Results } from '../../checks/check.ts';
import { pathsOf } from '../../core/change.ts';
import type { HeldClaim } from '../../core/claim.ts';
import type { Finding } from '../../core/finding.ts';
import type { Report } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { recordVerdict, runChecks } from '../../engine/judge.ts';
import { type Rules, readRules } from '../../engine/rules-in-force.ts';
import { takeChange } from '../../engine/take-change.ts';
import { ObjectStore } from '../../platform/git/objects.ts';
import { type Snapshot, WorkingTree } from '../../platform/git/snapshot.ts';
import { ChangeReader } from '../../services/change-reader.ts';
import type { OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import { type Project, withProject } from '../../services/project.ts';
import { agentWork } from './agent-work.ts';
import { withoutBorrowed } from './borrowed.ts';
import { holdClaims, type Said } from './hold-claims.ts';

export interface TurnEvidence {
  turn: OpenTurn;
  tools: readonly ToolUse[];
  /** Only for the worktree that the agent's claims are about. */
  said?: Said;
  /** Only for that worktree too. */
  transcript?: string;
  signal: AbortSignal;
}

export interface Judged {
  root: string;
  report: Report;
  /** The findings that may be a reason to refuse the stop. */
  grounds: Finding[];
  contradicted: HeldClaim[];
}

/** The settings of the branch's base, as in `verify`, so that an edit in one turn does not rule the next. */
async function rulesInForce(project: Project, objects: ObjectStore, snapshot: Snapshot): Promise<Rules> {
  const { change } = await takeChange(objects, { snapshot: async () => snapshot }, {});
  return readRules({ project, change, reader: new ChangeReader(objects, change) }, '.', undefined);
}

async function judge(
  project: Project,
  objects: ObjectStore,
  working: WorkingTree,
  { turn, tools, said, transcript, signal }: TurnEvidence,
): Promise<Judged | undefined> {
  const snapshot = await working.snapshot();
  const { change, unsure, moves } = await agentWork(objects, snapshot.tree, turn, tools);
  if (change.files.length === 0 && !said) return undefined;
  const { settings, signers, rulesEdits } = await rulesInForce(project, objects, snapshot);
  const touched = new Set(change.files.flatMap(pathsOf));
  const reader = new ChangeReader(objects, change);
  const evidence = { change, reader, settings, rulesEdits: rulesEdits.filter(({ file }) => touched.has(file.path)) };
  const results: Results = [
    [
      'change',
      {
        summary: count(change.files.length, 'file'),
        examined: change.files.length,
        findings: [],
        leftOut: [...snapshot.leftOut, ...snapshot.missed],
      },
    ],
    ...(await runChecks(evidence, signal)).filter(([, result]) => !('skipped' in result)),
  ];
  const trees = turn.baseline?.root === project.repository.root ? [turn.baseline.tree, ...turn.baseline.stashes] : [];
  for (const [, result] of tools.some(({ movesWork }) => movesWork) ? results : []) {
    if ('findings' in result && result.findings.length > 0)
      result.findings = await withoutBorrowed(result.findings, objects, { moves, trees });
  }
  const claims =
    said &&
    (await holdClaims({ project, objects, reader, taken: { change, snapshot }, settings }, evidence, said, signal));
  if (claims) results.push(['claims', claims]);
  if (settings.gate.witness && transcript !== undefined && change.files.length > 0) {
    const heard = { ...evidence, transcript, startedAt: turn.startedAt, measured: results };
    results.push(['witness', await (await import('./witness.ts')).witnessTurn(project, heard, signal)]);
  }
  const report = await recordVerdict(project, { change, reader, signers }, results, false);
  // The person has just let the agent write these files, and is asked about their content without a refusal.
  const allowed = new Set(tools.flatMap(({ approvedPaths }) => approvedPaths ?? []));
  const isAllowed = ({ rule, file = '' }: Finding): boolean =>
    /^(scope|settings)\//.test(rule) && allowed.has(join(project.repository.root, file));
  const advises = settings.gate.mode === 'advise' || process.env.READBACK_GATE === 'advise';
  const grounds = advises
    ? []
    : report.findings.filter(
        (found) => found.severity === 'block' && !unsure.has(found.file ?? '') && !isAllowed(found),
      );
  return { root: project.repository.root, report, grounds, contradicted: claims?.contradicted ?? [] };
}

/** Undefined when the agent changed nothing there and claimed nothing. */
export function judgeWorktree(root: string, home: string, evidence: TurnEvidence): Promise<Judged | undefined> {
  return withProject({ cwd: root, home }, async (project) => {
    const working = new WorkingTree(project.repository, project.stateHome);
    const objects = new ObjectStore(project.repository);
    try {
      return await judge(project, objects, working, evidence);
    } finally {
      objects.close();
      working.close();
    }
  });
}
