import { type Command, InvalidArgumentError, Option } from 'commander';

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

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function print(text: string): void {
  process.stdout.write(text);
}
