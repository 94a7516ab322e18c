const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600 };
const DURATION = /^(\d+(?:\.\d+)?) ?(s|sec|seconds?|m|min|minutes?|h|hours?)?$/;
export const LONGEST_SECONDS = 7 * 24 * 3600;

/** NaN for what is no time. */
export function toSeconds(value: string | number): number {
  const [, amount, unit = 's'] = DURATION.exec(String(value)) ?? [];
  return Number(amount) * (UNIT_SECONDS[unit.charAt(0)] ?? 1);
}

export const DAY_MS = 86_400_000;
