import { delimiter } from 'node:path';
import { withWorkingTree } from '../../engine/open-change.ts';
import { findCommit } from '../../platform/git/base.ts';
import { pushedBase } from '../../platform/git/commits.ts';
import type { ProjectOptions } from '../../services/project.ts';
import { withProject } from '../../services/project.ts';
import { judgeWork } from './judge-work.ts';
import { allowingForPackages } from './other-packages.ts';
import { openPush } from './push.ts';
import type { Judged } from './work.ts';

export const MOST_BRANCHES = 10;

/** Gerrit takes a change for a branch under `refs/for`. */
const BRANCH = /^refs\/(heads|for)\//;

export interface JudgedPush {
  judged: Judged[];
  /** How many branches with new commits lie beyond the limit. */
  leftOut: number;
}

/** The commits that go to branches. pre-commit keeps git's lines to itself, and names one in its variables. */
export function pushedCommits(input: string, env: NodeJS.ProcessEnv): string[] {
  const lines =
    input.trim() === ''
      ? [`- ${env.PRE_COMMIT_TO_REF ?? env.PRE_COMMIT_LOCAL_BRANCH ?? ''} ${env.PRE_COMMIT_REMOTE_BRANCH ?? ''}`]
      : input.split('\n');
  const commits = lines.flatMap((line) => {
    const [, commit = '', target = ''] = line.trim().split(' ');
    return BRANCH.test(target) && /[^0]/.test(commit) ? commit : [];
  });
  return [...new Set(commits)];
}

/** What git adds for its hooks would make each test run differ from the gate's, which could then not be reused. */
function forgetGitsVariables(env: NodeJS.ProcessEnv): void {
  const own = env.GIT_EXEC_PATH;
  if (own && env.PATH?.startsWith(`${own}${delimiter}`)) env.PATH = env.PATH.slice(own.length + 1);
  for (const name of Object.keys(env)) if (/^(GIT_(EXEC_PATH|PREFIX)|PRE_COMMIT\w*)$/.test(name)) delete env[name];
}

/** The verdict on each branch that a push would add commits to. */
export function judgeCommits(
  commits: string[],
  options: ProjectOptions & { signal: AbortSignal },
): Promise<JudgedPush> {
  forgetGitsVariables(process.env);
  return withProject(options, (project) =>
    withWorkingTree(project, async (objects, working) => {
      const { root } = project.repository;
      const judged: Judged[] = [];
      let leftOut = 0;
      for (const commit of commits) {
        const head = (await findCommit(objects, commit))?.id;
        const base = head && (await pushedBase(root, head));
        if (!head || base === head) continue;
        if (judged.length === MOST_BRANCHES) {
          leftOut++;
          continue;
        }
        const push = await openPush(project, objects, working, { root, head, base });
        if (!push) continue;
        const { gate, tests } = push.opened.settings;
        const runsTests = gate.runTests !== false && tests !== false;
        const one = await judgeWork(push.opened, push.work, { runsTests, asksWitness: false, signal: options.signal });
        judged.push(await allowingForPackages(one, objects));
      }
      return { judged, leftOut };
    }),
  );
}
