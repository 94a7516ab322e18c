import { parseJsonLine } from '../results/lines.ts';

/** One line of `go test -json`. */
export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  /** On the compiler's output, from Go 1.24. */
  ImportPath?: string;
  FailedBuild?: string;
}

export function parseGoEvent(line: string): GoEvent | undefined {
  const event = parseJsonLine<Partial<GoEvent>>(line);
  return typeof event?.Action === 'string' && (event.Package ?? event.ImportPath) ? (event as GoEvent) : undefined;
}

/** Turns `go test -json` lines back into the text that they carry, and leaves other text alone. */
export function readableOutput(outputTail: string): string {
  return outputTail.replace(/^\{.*\}(\r?\n|$)/gm, (line) => {
    const event = parseGoEvent(line);
    return event ? (event.Output ?? '') : line;
  });
}
