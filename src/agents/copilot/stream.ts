import { readText } from '../setup/text-file.ts';
import { asNumber, asObject, parseObject } from '../transcripts/json.ts';

/** What `--output-format json` prints. */
export interface Event {
  type?: string;
  exitCode?: number;
  data?: { content?: string; message?: string; toolName?: string; arguments?: unknown; fileEdits?: { path: string }[] };
}

/** The prompt comes on standard input. */
export const HEADLESS_FLAGS: string[] = ['--output-format=json', '--no-ask-user', '--no-auto-update'];

/** The stream counts no tokens. They are in the file that `--usage-output-file` names. */
export function tokensIn(file: string): { inputTokens?: number; outputTokens?: number } {
  const models = Object.values(asObject(parseObject(readText(file) ?? '')?.modelMetrics));
  const sum = (key: string): number | undefined =>
    models.reduce<number>((all, model) => all + (asNumber(asObject(asObject(model).usage)[key]) ?? 0), 0) || undefined;
  return { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
}
