import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statsOf } from '../../platform/disk.ts';
import type { Call, Reply, Trouble } from './transport.ts';

/** One call's private place, which is removed afterwards. */
export interface TempHome {
  /** Stands in for the CLI's home. */
  home: string;
  /** Makes a file of the person's login appear in `home`. */
  lend(file: string, name: string): void;
  /** Runs the CLI in an empty folder. */
  run(args: string[], env: Record<string, string>, input?: string): Promise<Reply>;
}

/** How to make one agent CLI a bare model: no tools, memory, hooks or expansion of `@file`. */
export interface AgentCli {
  /** Throws if its settings cannot be read. */
  obstacle?(): Trouble | undefined;
  ask(call: Call, model: string | undefined, tempHome: TempHome): Promise<Reply>;
}

/** Returns the file's path. */
export function writeIn({ home }: TempHome, name: string, text: string): string {
  const file = join(home, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

/** A CLI that refreshes a token may rename a new file over the link. The old token is then spent, so the new goes back. */
export function giveBack(link: string, file: string): void {
  const refreshed = statsOf(link);
  if (!refreshed?.isFile() || refreshed.mtimeMs < (statsOf(file)?.mtimeMs ?? Number.POSITIVE_INFINITY)) return;
  const beside = `${file}.${process.pid}`;
  writeFileSync(beside, readFileSync(link), { mode: 0o600 });
  renameSync(beside, file);
}

/** The lines that are JSON objects. Wrappers and update notices print others. */
export function eventsIn<Event>(output: string): Event[] {
  return output.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') ? [JSON.parse(line) as Event] : [];
    } catch {
      return [];
    }
  });
}

const SIGNED_OUT =
  /not (logged|signed) in|\/login\b|\b(log|sign) ?in again|\b401\b|unauthori[sz]ed|unauthenticated|auth method|no authentication|authenticat\w+ (failed|required|error)|(error|failed to) authenticat|failed to (log|sign) ?in|IneligibleTier/i;

/** The CLI has already retried what can be. */
export function failedRun({ text, trouble }: Reply, said: string | undefined, program: string): Reply {
  const output = said || trouble?.output || text;
  if (trouble && !trouble.reason.startsWith('exited')) return { text: '', trouble: { ...trouble, output } };
  if (SIGNED_OUT.test(output)) {
    const next = `Run \`${program}\` and sign in, or use another seat.`;
    return { text: '', trouble: { reason: 'is not signed in', next, output, isSignedOut: true } };
  }
  const next = `Check that \`${program}\` is up to date, signed in and within its usage limit, or use another seat.`;
  return { text: '', trouble: { reason: trouble?.reason ?? 'gave no answer', next, output } };
}
