import { join } from 'node:path';
import { type AgentSetup, inUserFolder, type Permission } from '../setup/agent.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { hookFacts } from './hook-facts.ts';

const PROJECT_FILES = ['.claude/settings.local.json', '.claude/settings.json'] as const;
const userFile = (): string => inUserFolder(hookFacts, 'settings.json');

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
  userFile,
  projectFiles: PROJECT_FILES,
  permission(_, root): Permission {
    // The nearest file that has the key decides.
    const deciding = [...(root ? PROJECT_FILES.map((name) => join(root, name)) : []), userFile()]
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
