import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SCOPE_RULES } from '../../checks/scope/rules.ts';
import { SETTINGS_RULES } from '../../checks/settings/rules.ts';
import { pathsOf } from '../../core/change.ts';
import type { HeldClaim } from '../../core/claim.ts';
import type { Finding } from '../../core/finding.ts';
import type { Report } from '../../core/verdict.ts';
import { judgeChange } from '../../engine/judge.ts';
import { type OpenChange, openChange, withOtherChange, withWorkingTree } from '../../engine/open-change.ts';
import { takeChange } from '../../engine/take-change.ts';
import type { OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import { withProject } from '../../services/project.ts';
import { type AgentWork, agentWork } from './agent-work.ts';
import { withoutBorrowed } from './borrowed.ts';
import { budgetOf, isKnownSlow, rememberSlow } from './budget.ts';

export interface TurnEvidence {
  turn: OpenTurn;
  tools: readonly ToolUse[];
  /** Only for the worktree that the agent's words are about. `message` is empty if it claims nothing. */
  said?: { message: string; transcript?: string; skipsTests: boolean };
  signal: AbortSignal;
}

export interface Judged {
  root: string;
  report: Report;
  /** The findings that may be a reason to refuse the stop. */
  refusable: Finding[];
  contradicted: HeldClaim[];
}

async function judge(
  opened: OpenChange,
  work: AgentWork,
  { turn, tools, said, signal }: TurnEvidence,
): Promise<Judged> {
  const { project, objects, settings } = opened;
  const { root } = project.repository;
  const { gate } = settings;
  const trees = turn.baseline?.root === root ? [turn.baseline.tree, ...turn.baseline.stashes] : [];
  const runsTests = gate.runTests && said?.message && !said.skipsTests && !isKnownSlow(project, gate);
  const { report, results } = await judgeChange(opened, {
    evidence: {
      transcript: said?.transcript && existsSync(said.transcript) ? said.transcript : undefined,
      liveMessage: said?.message ?? '',
      startedAt: turn.startedAt,
    },
    // The tests run only to settle a claim.
    mayRun: runsTests ? ['claims'] : [],
    witness: gate.witness && said !== undefined && work.change.files.length > 0,
    budget: budgetOf(gate),
    ownFindings: tools.some(({ movesWork }) => movesWork)
      ? (findings) => withoutBorrowed(findings, objects, { moves: work.moves, trees })
      : undefined,
    isChangeGiven: true,
    hidesSkipped: true,
    signal,
  });
  const held = results.flatMap(([, result]) => ('claims' in result && result.claims) || []);
  if (held.some(({ timedOut }) => timedOut)) rememberSlow(project, gate);
  // The person has just let the agent write these files, and is asked about their content without a refusal.
  const allowed = new Set(tools.flatMap(({ approvedPaths }) => approvedPaths ?? []));
  const isAllowed = ({ rule, file = '' }: Finding): boolean =>
    [SCOPE_RULES, SETTINGS_RULES].some((table) => table.made({ rule })) && allowed.has(join(root, file));
  const advises = gate.mode === 'advise' || process.env.READBACK_GATE === 'advise';
  const refusable = report.findings.filter(
    (found) => !advises && found.severity === 'block' && !work.unsure.has(found.file ?? '') && !isAllowed(found),
  );
  return { root, report, refusable, contradicted: held.filter(({ status }) => status === 'contradicted') };
}

/** Undefined when the agent changed nothing there and claimed nothing. */
export function judgeWorktree(root: string, home: string, evidence: TurnEvidence): Promise<Judged | undefined> {
  return withProject({ cwd: root, home }, (project) =>
    withWorkingTree(project, async (objects, working) => {
      const snapshot = await working.snapshot();
      const work = await agentWork(objects, snapshot.tree, evidence.turn, evidence.tools);
      if (work.change.files.length === 0 && !evidence.said?.message) return undefined;
      // The rules are those of the branch's base, as in `verify`, so that an edit in one turn does not rule the next.
      const branch = await openChange(
        project,
        objects,
        await takeChange(objects, { snapshot: async () => snapshot }, {}),
      );
      const touched = new Set(work.change.files.flatMap(pathsOf));
      const rules = {
        ...branch.rules,
        rulesEdits: branch.rules.rulesEdits.filter(({ file }) => touched.has(file.path)),
      };
      return judge(withOtherChange({ ...branch, rules, working }, work.change), work, evidence);
    }),
  );
}
