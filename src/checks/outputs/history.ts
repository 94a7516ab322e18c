import { count, listOf, wholeWords, withoutNumbers } from '../../core/words.ts';
import type { OutputShape } from '../../services/settings/job.ts';
import { type Fault, nameOf } from './faults.ts';

const LEAST_RUNS = 7;
/** An odd shape that fills most of these runs is the new usual one. */
export const RUNS_COMPARED: number = 2 * LEAST_RUNS;
const FALL = 10;

/** The usual amount, if `now` is at most a tenth of it and less than any before. */
function fallenFrom(earlier: number[], now: number): number | undefined {
  const sorted = earlier.toSorted((a, b) => a - b);
  const usual = sorted[Math.floor(sorted.length / 2)] ?? 0;
  return now * FALL <= usual && now < (sorted[0] ?? 0) ? usual : undefined;
}

function goneFrom(usual: readonly OutputShape[], filled: readonly string[]): string[] {
  const seen = [...new Set([...usual.flatMap(({ fields }) => fields), ...filled])];
  // Names that differ only in their digits, as dates and numbered tickets do, come and go.
  const isNumbered = (field: string): boolean =>
    /\d/.test(field) && seen.some((other) => other !== field && withoutNumbers(other) === withoutNumbers(field));
  const gone = (usual[0]?.fields ?? []).filter(
    (field) => !filled.includes(field) && usual.every(({ fields }) => fields.includes(field)) && !isNumbered(field),
  );
  return gone.filter((field) => !gone.some((outer) => field.startsWith(`${outer}.`)));
}

/** Holds an output against the job's own latest ones, newest first. `filled` is absent where it is not known. */
export function departuresFrom(
  history: readonly OutputShape[],
  now: OutputShape & { filled?: string[] },
  path: string,
): Fault[] {
  const usual = history.slice(0, RUNS_COMPARED).filter(({ isOdd }) => !isOdd);
  if (usual.length < LEAST_RUNS) return [];
  const name = nameOf(path);
  const gone = now.filled ? goneFrom(usual, now.filled).map((field) => `"${wholeWords(field, 40)}"`) : [];
  if (gone.length > 0) {
    const message = `${name} has no value for ${listOf(gone, 8)}, unlike in ${usual.length} earlier runs.`;
    return [{ rule: 'outputs/field-gone', message }];
  }
  for (const [measure, unit] of [
    ['rows', 'row'],
    ['bytes', 'byte'],
  ] as const) {
    const amount = fallenFrom(
      usual.map((shape) => shape[measure]),
      now[measure],
    );
    if (amount !== undefined)
      return [
        { rule: 'outputs/shrunk', message: `${name} has ${count(now[measure], unit)}, where ${amount} are usual.` },
      ];
  }
  return [];
}
