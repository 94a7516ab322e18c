import * as z from 'zod';
import type { Verdict } from '../../core/verdict.ts';
import { isWorker, requireInTree, worktreeAt } from '../../presentation/mcp/reach.ts';
import { defineTool } from '../../presentation/mcp/tool.ts';
import { briefOf, briefVerdict } from '../../presentation/mcp/verdict.ts';
import { verify } from './verify.ts';

const NEXT: Record<Verdict, string> = {
  pass: 'Nothing to fix. Claim no more than `checks` says was examined.',
  warn: 'Fix the findings, or tell the person about them.',
  block: 'Fix the findings and verify again. If one is intended, tell the person: only they can approve it.',
  unknown: 'This is not a pass. Do what `unknown` says, or tell the person that the work is not verified.',
};

export const verifyTool = defineTool({
  name: 'verify',
  title: 'Verify a change',
  description:
    "Judge a change, yours or another agent's: run the project's tests in a copy, and look for weakened tests, secrets and work outside a contract. By default it takes the committed, uncommitted and untracked work since the default branch. Call it before you say that work is done. The copy is sandboxed where the machine and the settings allow it.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  input: {
    worktree: z.string().optional().describe("The folder of another worktree of this repository, such as a worker's."),
    base: z.string().optional().describe('Where the change starts. Default: the merge base with the default branch.'),
    head: z.string().optional().describe('A commit or branch to judge, in place of the working tree.'),
    contract: z.string().optional().describe('The path of a contract to hold the change against.'),
    transcript: z.string().optional().describe("The path of an agent's transcript, to check its closing claims too."),
    static: z.boolean().optional().describe("Run none of the project's code. Quick, but no test is run."),
    affected: z.boolean().optional().describe('Run only the tests that the change can reach. Use it between edits.'),
    probe: z.boolean().optional().describe('Break the changed lines in the copy, and report what no test notices.'),
    witness: z.boolean().optional().describe("Send the change to a model that compares it with the person's words."),
    review: z.boolean().optional().describe('Send the change to models that look for faults.'),
    ask: z.array(z.string()).optional().describe("For witness or review: the person's exact words, a turn each."),
  },
  output: { ...briefVerdict.shape, next: z.string() },
  async run({ worktree, ...options }, call) {
    const cwd = worktree === undefined ? call.cwd : await worktreeAt(call.cwd, worktree);
    if (isWorker(call.cwd)) await requireInTree(cwd, [options.contract ?? [], options.transcript ?? []].flat());
    const report = await verify({ ...options, ...call, cwd });
    return { ...briefOf(report), next: NEXT[report.verdict] };
  },
});
