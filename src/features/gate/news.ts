import { existsSync } from 'node:fs';
import type { HookEvent, HookReply } from '../../agents/payload.ts';
import { withWorkingTree } from '../../engine/open-change.ts';
import { GitTree } from '../../platform/git/tree.ts';
import { Conversation } from '../../services/conversations/conversation.ts';
import { withProject } from '../../services/project.ts';
import { type Ending, type OpenCheck, OpenChecks } from './open-checks.ts';
import { seenFrom, untold } from './tell.ts';
import { formatLateForAgent, formatTold } from './text.ts';
import type { Judged, Work } from './work.ts';

/** `reworked` means that none of the files is as it was judged. */
function standingOf({ root, change }: Work, home: string): Promise<'same' | 'moved' | 'reworked'> {
  return withProject({ cwd: root, home }, (project) =>
    withWorkingTree(project, async (objects, working) => {
      const now = new GitTree(objects, (await working.snapshot()).tree);
      if (now.id === change.tree) return 'same';
      for (const { path, after } of change.files) if ((await now.find(path))?.id === after?.id) return 'moved';
      return 'reworked';
    }),
  );
}

/** A result about files that have changed since is left to the next stop, which covers both turns. */
async function collect(check: OpenCheck, checks: OpenChecks, home: string): Promise<Ending | undefined> {
  const { work } = check.started();
  const ending = check.isInherited ? check.ending() : check.takeEnding();
  if (!ending) return undefined;
  const hasFindings = ending.judged?.report.findings.some(({ severity }) => severity !== 'note');
  const standing =
    hasFindings && work?.kind === 'turn' && existsSync(work.root) ? await standingOf(work, home) : 'same';
  if (standing !== 'same' && !check.isInherited) return undefined;
  checks.remove(check);
  if (check.isInherited) check.end({ ...ending, isPassedOn: true });
  if (standing === 'moved')
    ending.judged?.notices.push('Some files have changed since; `readback verify` checks again.');
  return standing === 'reworked' || (check.isInherited && ending.isPassedOn) ? undefined : ending;
}

/** The results of the checks that have ended in the background. */
export async function collectNews(event: HookEvent, home: string): Promise<Judged[]> {
  const checks = new OpenChecks(home, event);
  const news: Judged[] = [];
  for (const check of checks.all().filter(({ hasEnded }) => hasEnded)) {
    const { judged, fault } = (await collect(check, checks, home)) ?? {};
    if (fault) throw new Error(fault);
    if (judged) news.push(seenFrom(event.cwd, judged));
  }
  return news;
}

/** Between two stops nothing can be refused, so the agent and the person are both told. */
export async function tellNews(event: HookEvent, home: string): Promise<HookReply> {
  const news = await collectNews(event, home);
  if (news.length === 0) return {};
  const conversation = new Conversation(home, event);
  const memory = conversation.recall();
  const told = untold(news, memory);
  const blocks = told.findings.filter(({ id, severity }) => severity === 'block' && !memory.toldAgent.includes(id));
  const own = blocks.filter(({ id }) => news.some(({ refusable }) => refusable.includes(id)));
  memory.toldAgent.push(...own.map(({ id }) => id));
  conversation.remember(memory);
  return { forPerson: formatTold(told, 'from an earlier check'), forAgent: formatLateForAgent(own) };
}
