/** Wrong usage or bad input. The message names the cause and the next step; the command line exits with 2. */
export class ReadbackError extends Error {
  override name = 'ReadbackError';
}

/** In the words of the system, of git and of SQLite. */
export function isDiskFull(error: unknown): boolean {
  return /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded|database or disk is full/i.test(messageOf(error));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
