import * as z from 'zod';
import { ReadbackError } from '../../core/errors.ts';
import { shorten } from '../../core/words.ts';
import { isWorker } from '../../presentation/mcp/reach.ts';
import { defineTool } from '../../presentation/mcp/tool.ts';
import { briefOf, briefVerdict } from '../../presentation/mcp/verdict.ts';
import { unknownSchema } from '../../presentation/schemas/result.ts';
import { listRuns } from './run.ts';
import { runAdvice, runHeadline } from './text/screen.ts';
import { RUN_EXIT_CODES, type RunView } from './view.ts';

const MOST_RUNS = 20;
const MOST_FILES = 50;
const LONGEST_CLAIM = 1000;

const run = z.object({
  id: z.string(),
  status: z.enum(Object.keys(RUN_EXIT_CODES)),
  headline: z.string(),
  title: z.string(),
  worker: z.string(),
  began: z.string(),
  attempts: z.int(),
  worktree: z.string().optional(),
  ref: z.string().optional().describe('A git ref that holds the work so far.'),
  files: z.array(z.string()).optional(),
  moreFiles: z.int().optional(),
  workerClaims: z.string().optional().describe("The worker's own words, which are not evidence."),
  proposal: z.object({ what: z.string(), paths: z.array(z.string()) }).optional(),
  verdict: briefVerdict.optional(),
  unknown: unknownSchema.optional(),
  forThePerson: z.array(z.string()).optional().describe('What the person can do now, in a terminal.'),
});

type Run = z.input<typeof run>;

function rowOf(view: RunView): Run {
  const { id, status, title, worker, began, attempts } = view;
  return { id, status, headline: runHeadline(view), title, worker, began, attempts: attempts.length };
}

function detailOf(view: RunView): Run {
  const { worktree, ref, proposal, verdict, unknown } = view;
  const { files = [], report } = view.attempts.at(-1) ?? {};
  return {
    ...rowOf(view),
    worktree,
    ref,
    files: files.slice(0, MOST_FILES),
    moreFiles: files.length > MOST_FILES ? files.length - MOST_FILES : undefined,
    workerClaims: report && shorten(report.reason ?? report.summary, LONGEST_CLAIM),
    proposal,
    verdict: verdict && briefOf(verdict),
    unknown,
    forThePerson: runAdvice(view),
  };
}

export const runsTool = defineTool({
  name: 'runs',
  title: 'The state of runs',
  description:
    "How the work delegated with `readback run` stands. Without an id it lists the newest runs. With one it gives that run's verdict, its files, and what waits for the person. It starts, approves and merges nothing.",
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: { id: z.string().optional().describe('The id of one run.') },
  output: { runs: z.array(run), olderRuns: z.int().optional().describe('How many are not listed.') },
  async run({ id }, { cwd }) {
    if (isWorker(cwd)) throw new ReadbackError("A run's worker may not read runs. The verify tool checks your work.");
    if (id !== undefined) return { runs: (await listRuns([id], { cwd })).map(detailOf) };
    const all = await listRuns([], { cwd });
    return {
      runs: all.slice(0, MOST_RUNS).map(rowOf),
      olderRuns: all.length > MOST_RUNS ? all.length - MOST_RUNS : undefined,
    };
  },
});
