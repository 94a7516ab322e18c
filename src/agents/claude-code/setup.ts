import { join } from 'node:path';
import { type AgentSetup, inUserFolder, type Permission } from '../setup/agent.ts';
import { mainWorktreeOf } from '../setup/git-exposure.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { hookFacts } from './hook-facts.ts';

const PROJECT_FILES = ['.claude/settings.local.json', '.claude/settings.json'] as const;
const userFile = (): string => inUserFolder(hookFacts, 'settings.json');

const nearestFirst = (root: string | undefined): string[] => [
  ...(root
    ? new Set([...PROJECT_FILES.map((name) => join(root, name)), join(mainWorktreeOf(root), PROJECT_FILES[0])])
    : []),
  userFile(),
];

export const setup: AgentSetup = {
  ...hookFacts,
  title: 'Claude Code',
  program: 'claude',
  allowsComments: false,
  allowsByteOrderMark: true,
  toolMatcher: '^(Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|CronCreate|ScheduleWakeup|mcp__.*)$',
  formerly: {
    lacks: ['PreSkillShellCommand'],
    toolMatcher: '^(Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$',
  },
  unitsPerSecond: 1,
  // A version that does not know `asyncRewake` must not wait for the hook.
  waker: { event: 'Stop', keys: { async: true, asyncRewake: true, timeout: 86_400 } },
  userFile,
  projectFiles: PROJECT_FILES,
  sharedWithWorktrees: PROJECT_FILES[0],
  skillFolders: { project: '.claude/skills', user: () => inUserFolder(hookFacts, 'skills') },
  hasPlugin(root) {
    const switches = nearestFirst(root).flatMap((file) =>
      Object.entries(readJsonSettings<{ enabledPlugins: object }>(file, false).enabledPlugins ?? {}),
    );
    return switches.find(([name]) => name.startsWith('readback@'))?.[1] === true;
  },
  permission(_, root): Permission {
    // The nearest file that has the key decides.
    const deciding = nearestFirst(root)
      .map((file) => ({ file, isOff: readJsonSettings<{ disableAllHooks: boolean }>(file, false).disableAllHooks }))
      .find(({ isOff }) => isOff !== undefined);
    return {
      trust: 'not-needed',
      switchedOff: deciding?.isOff
        ? { what: `disableAllHooks in ${deciding.file} switches every hook off.`, next: 'Take that key out.' }
        : undefined,
    };
  },
};
