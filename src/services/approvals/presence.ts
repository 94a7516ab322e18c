import { readLineage } from '../../agents/lineage.ts';
import { agentIn, HOOKED_AGENTS } from '../../agents/list.ts';
import type { ApprovalSettings } from '../settings/settings.ts';

/** An agent can get itself a terminal, so a terminal alone shows no person. */
export function isRunByAgent(): boolean {
  return readLineage().agent.length > 0;
}

/** Why a prompt that reaches this hook cannot be taken for a person's yes, if it cannot. */
export function whyNoChat(agent: string, { chat }: ApprovalSettings): string | undefined {
  if (!chat || process.env.READBACK_CHAT === 'off') return 'approval by chat is switched off';
  const lineage = readLineage();
  const isOwnHook = lineage.between.every(({ words }) => words.join(' ').includes(` hook ${agent}`));
  if (lineage.isNested || (lineage.agent.length > 0 && !isOwnHook)) return 'an agent started this conversation or hook';
  const known = agentIn(HOOKED_AGENTS, agent);
  const isHeadless =
    known.isHeadless?.(process.env) ??
    (lineage.agent.some(({ words }) => words.some((word) => known.headlessWord.test(word))) ||
      lineage.agent.at(-1)?.readsTerminal === false);
  return isHeadless ? 'this conversation is headless' : undefined;
}
