import { type Command, InvalidArgumentError, Option } from 'commander';
import { LONGEST_SECONDS, toSeconds } from '../../core/durations.ts';
import { ReadbackError } from '../../core/errors.ts';

export function formatOption(...extra: string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(['text', 'json', ...extra]).default('text');
}

export function folderOf(command: Command): string | undefined {
  return command.optsWithGlobals<{ C?: string }>().C;
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError('It must be a whole number from 1 up.');
  return Number(value);
}

export function durationOption(value: string): number {
  const seconds = toSeconds(value);
  if (!(seconds > 0 && seconds <= LONGEST_SECONDS))
    throw new InvalidArgumentError('It must be a time of at most a week, such as 90s or 10m.');
  return seconds;
}

/** The journal holds what a run's worker must not see, such as hidden criteria. */
export function refuseWorker(command: string): void {
  if (process.env.READBACK_RUN)
    throw new ReadbackError(
      `A run's worker may not use \`readback ${command}\`. \`readback verify\` checks your work.`,
    );
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function print(text: string): void {
  process.stdout.write(text);
}
