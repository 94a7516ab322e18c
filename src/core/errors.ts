/** Wrong usage or bad input. The message names the cause and the next step; the command line exits with 2. */
export class ReadbackError extends Error {
  override name = 'ReadbackError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
