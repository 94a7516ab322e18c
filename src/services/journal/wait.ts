const USUAL_MS = 60_000;
let limit: number | undefined;

/** For a process that has to answer sooner than others may let go of the journal. */
export function limitJournalWait(milliseconds: number | undefined): void {
  limit = milliseconds;
}

export function journalWait(): number {
  return limit ?? USUAL_MS;
}
