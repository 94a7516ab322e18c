const MEGABYTE = 1024 * 1024;

export const limits = {
  /** Larger files are snapshotted and copied, but not read. */
  readBytes: 5 * MEGABYTE,
  /** Larger untracked files stay out of the snapshot, which would write them into git's object store. */
  untrackedBytes: 100 * MEGABYTE,
  /** Of the copies of uncommitted work in one repository. One turn's get a quarter. */
  keptBytes: 400 * MEGABYTE,
  /** With uncommitted work, that one turn's start takes note of. */
  keptFiles: 1000,
  /** Of a command line that the guard has to look at. */
  commandLineBytes: 2 * MEGABYTE,
  /** Of one command's output. */
  outputBytes: 64 * MEGABYTE,
  /** Of a transcript that is one JSON document, and of one line of any other. Either is held in memory whole. */
  transcriptRecordBytes: 32 * MEGABYTE,
  /** Of one command, unless the settings say otherwise. */
  commandSeconds: 30 * 60,
  /** Of `gate.wait`, so that the gate ends before the agent's own time-out for the hook does. */
  gateSeconds: 270,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`;
}
