import { agentIn, SEAT_AGENTS } from '../../agents/list.ts';
import { type SeatSettings, UNKNOWN_FAMILY } from '../../core/seat.ts';

/** In order: a distilled model such as deepseek-r1-distill-qwen goes by the first name that fits. */
const BY_MODEL: readonly [family: string, pattern: RegExp][] = [
  ['claude', /claude|\b(opus|sonnet|haiku)\b/],
  ['gemini', /gemini|gemma/],
  ['deepseek', /deepseek/],
  ['qwen', /qwen|\bqwq/],
  ['mistral', /(mi[sx]|code|dev|magi|mini)s?tral/],
  ['llama', /(?<!o)llama/],
  ['grok', /grok/],
  ['kimi', /kimi/],
  ['glm', /\bglm/],
  ['phi', /\bphi-?\d/],
  ['gpt', /\b(chat)?gpt|codex|(^|\/)o\d\b/],
];

const BY_PROVIDER: Record<string, string> = { anthropic: 'claude', openai: 'gpt', google: 'gemini' };

export function familyOf(seat: SeatSettings): string {
  if (seat.family) return seat.family.toLowerCase();
  if ('command' in seat || 'acp' in seat) return UNKNOWN_FAMILY;
  const byModel = BY_MODEL.find(([, pattern]) => pattern.test(seat.model?.toLowerCase() ?? ''))?.[0];
  const byMaker = 'agent' in seat ? agentIn(SEAT_AGENTS, seat.agent).seat.family : BY_PROVIDER[seat.provider];
  return byModel ?? byMaker ?? UNKNOWN_FAMILY;
}
