import { readFileSync } from 'node:fs';
import { injectedPath } from '../../platform/package-files.ts';
import type { AgentSetup } from '../setup/agent.ts';

const HEAD = '// Written by `readback init`, which also updates and removes it. Do not edit.';
const COMMAND_LINE = /^const READBACK_COMMAND = ("(?:[^"\\]|\\.)*");\r?$/m;

type PluginSetup = Pick<AgentSetup, 'allowsComments' | 'allowsByteOrderMark' | 'toolMatcher' | 'unitsPerSecond'> &
  Required<Pick<AgentSetup, 'ownFile'>>;

function commandIn(text: string): string | undefined {
  try {
    return JSON.parse(COMMAND_LINE.exec(text)?.[1] ?? '');
  } catch {
    return undefined;
  }
}

/** The plugin is the built file `name` with the hook's command at its head, so it imports nothing of Readback's. */
export function pluginSetup(name: string): PluginSetup {
  const textFor = (command: string): string =>
    `${HEAD}\nconst READBACK_COMMAND = ${JSON.stringify(command)};\n\n${readFileSync(injectedPath(name), 'utf8')}`;
  // The plugin picks the tools and keeps the time itself.
  return {
    ownFile: { textFor, commandIn },
    allowsComments: true,
    allowsByteOrderMark: true,
    toolMatcher: '',
    unitsPerSecond: 1,
  };
}
