import type { TestResults } from './test-run.ts';

/** Undefined when there is nothing to merge. */
export function mergeResults(parts: readonly (TestResults | undefined)[]): TestResults | undefined {
  const present = parts.filter((part) => part !== undefined);
  if (present.length === 0) return undefined;
  const endedEarly = present.find((part) => part.endedEarly)?.endedEarly;
  return {
    runners: [...new Set(present.flatMap((part) => part.runners))],
    tests: present.flatMap((part) => part.tests),
    ...(endedEarly && { endedEarly }),
    ...(present.some((part) => part.hollow) && { hollow: true }),
  };
}

/** Reads one file at a time, so that memory does not grow with their number. */
export async function readEach(
  files: readonly string[],
  read: (file: string) => Promise<TestResults | undefined>,
): Promise<TestResults | undefined> {
  const parts: (TestResults | undefined)[] = [];
  for (const file of files) parts.push(await read(file));
  return mergeResults(parts);
}
