import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { HOOKED_AGENTS } from '../../../agents/list.ts';
import type { AgentSetup, Obstacle } from '../../../agents/setup/agent.ts';
import { inUserFolder } from '../../../agents/setup/agent.ts';
import { filesOf } from '../../../agents/setup/index.ts';
import { applyEdits } from '../../../agents/setup/text-file.ts';
import { standingRules } from '../../../engine/standing-rules.ts';
import { stateHome } from '../../../platform/state.ts';
import type { Location } from '../../../services/location.ts';
import { readInstallation } from '../doctor/installation.ts';
import { isUserWide, noteAsker } from './askers.ts';
import { removeEmptyFolders, whatRemains } from './leftovers.ts';
import { editsOf, type InitPlan } from './plan.ts';
import { type Standing, settleRunTests } from './run-tests.ts';

export interface InitResult {
  backups: string[];
  /** What is left for the person to do. */
  todo: ({ agent: AgentSetup } & Obstacle)[];
  standing?: Standing;
  /** After a removal. */
  remains: string[];
}

function leftToDo({ remove, steps }: InitPlan, agent: AgentSetup, root: string | undefined): Obstacle[] {
  const { hooks, permission, unreadable } = readInstallation(agent, root);
  if (remove) {
    const isHere = filesOf(agent, 'project', root).includes(hooks[0]?.file ?? '');
    const where = hooks[0]?.file === agent.userFile() ? ' --user`' : `\`${isHere ? '' : ' in the main checkout'}`;
    const next = `\`readback init --remove${where} takes those out.`;
    return hooks[0] ? [{ what: `Hooks remain in ${hooks[0].file}.`, next }] : [];
  }
  if (!steps.some((step) => step.agent === agent)) return [];
  const doubt = permission.doubt && { ...permission.doubt, next: agent.trustStep ?? permission.doubt.next };
  return [...unreadable, permission.switchedOff, doubt].filter((obstacle) => obstacle !== undefined);
}

/** `isConfirmed` means that a person has seen the plan and said yes at a terminal. */
export async function applyPlan({ project }: Location, plan: InitPlan, isConfirmed: boolean): Promise<InitResult> {
  const settings = plan.remove ? undefined : plan.settings;
  const earlier = project && settings && (await standingRules(project, false)).edit;
  const backups = applyEdits(editsOf(plan), stateHome());
  const { root, commonFolder } = project?.repository ?? {};
  const userFolders = HOOKED_AGENTS.map((agent) => dirname(inUserFolder(agent, '.')));
  removeEmptyFolders(
    editsOf(plan),
    [root, commonFolder && join(commonFolder, 'hooks'), homedir(), ...userFolders].flatMap((top) => top ?? []),
  );
  const standing = project && settings && (await settleRunTests(project, settings.edit, earlier, isConfirmed));
  const chosen = HOOKED_AGENTS.filter(({ id }) => plan.agents.includes(id) || (plan.agents.length === 0 && !plan.git));
  for (const agent of plan.remove ? chosen : plan.steps.map((step) => step.agent))
    if (isUserWide(agent)) noteAsker(agent, plan.scope, root, plan.remove);
  const todo = HOOKED_AGENTS.filter(({ id }) => plan.agents.length === 0 || plan.agents.includes(id)).flatMap((agent) =>
    leftToDo(plan, agent, root).map((each) => ({ agent, ...each })),
  );
  return { backups, todo, standing, remains: plan.remove ? await whatRemains(project) : [] };
}
