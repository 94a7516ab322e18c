import type { AgentSetup, InstalledHook, Obstacle, Permission } from '../../../agents/setup/agent.ts';
import { allFilesOf, hooksIn } from '../../../agents/setup/index.ts';
import { messageOf } from '../../../core/errors.ts';

export interface Installation {
  hooks: InstalledHook[];
  unreadable: Obstacle[];
  permission: Permission;
}

/** What an agent's settings say about Readback's hooks here. It runs nothing. */
export function readInstallation(agent: AgentSetup, root: string | undefined): Installation {
  const unreadable: Obstacle[] = [];
  const hooks = allFilesOf(agent, root).flatMap((file) => {
    try {
      return hooksIn(agent, file);
    } catch (error) {
      unreadable.push({ what: messageOf(error), next: 'Then run `readback doctor`.' });
      return [];
    }
  });
  if (hooks.length === 0) return { hooks, unreadable, permission: { trust: 'unknown' } };
  try {
    return { hooks, unreadable, permission: agent.permission(hooks, root) };
  } catch (error) {
    const what = messageOf(error);
    const isNews = !unreadable.some((known) => known.what === what);
    const doubt = isNews ? { what, next: 'Until it can be read, it is unknown whether the hooks run.' } : undefined;
    return { hooks, unreadable, permission: { trust: 'unknown', doubt } };
  }
}
