import { type Citation, citeOutput } from '../../core/citation.ts';
import type { Unknown } from '../../core/verdict.ts';
import { duration, inCode } from '../../core/words.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import { findFiles } from '../../services/outputs/files.ts';

const CANNOT_START = [126, 127];
const SCRIPT = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|jq|awk)$/;

interface OwnAnswer {
  /** Set when it said no. */
  failure?: Citation[];
  unknown?: Unknown;
}

interface OwnOptions {
  folder: string;
  timeoutSeconds: number;
  masker: Masker;
  signal?: AbortSignal;
}

export type OwnCommand = (env: Record<string, string>) => Promise<OwnAnswer>;

export const scriptsIn = (command: string): string[] =>
  command
    .split(/[\s;&|()'"]+/)
    .filter((word, index) => !word.includes('*') && (SCRIPT.test(word) || (index === 0 && word.includes('/'))));

/** A check or a probe. Call this before the job starts: a script that the job rewrites is not asked. */
export function ownCommand(command: string, { folder, timeoutSeconds, masker, signal }: OwnOptions): OwnCommand {
  const scripts = scriptsIn(command);
  const stampOf = (path: string): string | undefined => findFiles(folder, path)[0]?.stamp;
  const stamps = scripts.map(stampOf);
  return async (env) => {
    const edited = scripts.find((path, index) => stampOf(path) !== stamps[index]);
    if (edited) {
      const reason = `${edited} changed while the job ran, so ${inCode(command)} was not asked.`;
      return { unknown: { reason, next: 'Look at the edit, and keep the script where the job cannot write.' } };
    }
    const { runProcess } = await import('../../platform/process/run.ts');
    const { exitCode, timedOut, tail } = await runProcess({
      argv: ['/bin/sh', '-c', command],
      folder,
      env: { ...(process.env as Record<string, string>), ...env },
      timeoutSeconds,
      signal,
    });
    if (exitCode === 0) return {};
    const cited = citeOutput(command, await masker.mask(tail), 'end');
    if (!timedOut && !CANNOT_START.includes(exitCode)) return { failure: cited.quote ? [cited] : [] };
    const cause = timedOut ? `gave no answer in ${duration(timeoutSeconds)}` : `cannot be run (exit ${exitCode})`;
    const next = timedOut
      ? 'Run it yourself, and see what it waits for.'
      : "Give the program's full path, since cron's PATH is short.";
    return { unknown: { reason: `${inCode(command)} ${cause}.`, next, output: cited.quote || undefined } };
  };
}
