import type { HookAgent } from '../../agents/hook-events.ts';
import { readLineage } from '../../agents/lineage.ts';
import type { ApprovalSettings } from '../settings/settings.ts';

const HEADLESS_WORD: Record<HookAgent, RegExp> = {
  'claude-code': /^(-p|--print)$/,
  codex: /^(exec|e)$/,
  gemini: /^(-p|--prompt(=.*)?)$/s,
};

/** An agent can get itself a terminal, so a terminal alone shows no person. */
export function isRunByAgent(): boolean {
  return readLineage().agent.length > 0;
}

/** Why a prompt that reaches this hook cannot be taken for a person's yes, if it cannot. */
export function whyNoChat(agent: HookAgent, { chat }: ApprovalSettings): string | undefined {
  if (!chat || process.env.READBACK_CHAT === 'off') return 'approval by chat is switched off';
  const lineage = readLineage();
  const isOwnHook = lineage.between.every(({ words }) => words.join(' ').includes(` hook ${agent}`));
  if (lineage.isNested || (lineage.agent.length > 0 && !isOwnHook)) return 'an agent started this conversation or hook';
  const entry = agent === 'claude-code' ? (process.env.CLAUDE_CODE_ENTRYPOINT ?? '') : '';
  // A person types into these, though they drive the agent as a program would.
  if (/^claude-(vscode|desktop)$/.test(entry)) return undefined;
  const isHeadless =
    entry.startsWith('sdk') ||
    lineage.agent.some(({ words }) => words.some((word) => HEADLESS_WORD[agent].test(word))) ||
    lineage.agent.at(-1)?.readsTerminal === false;
  return isHeadless ? 'this conversation is headless' : undefined;
}
